import type { NewReport } from '../../player-api.js';

const MOST = 10;
const LONGEST = 500;

/** The Game's latest uncaught errors, each once, across its reloads. */
export class RecentErrors {
  list: NewReport['errors'] = [];

  add(text: string, line: number | undefined): void {
    const message = text.slice(0, LONGEST);
    const others = this.list.filter((error) => error.message !== message || error.line !== line);
    this.list = [...others, { message, line }].slice(-MOST);
  }
}
