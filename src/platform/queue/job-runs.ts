import { MINUTE } from '../clock.js';

/** A run ends before its job's next turn, which goes on from there. */
const MAX_RUN_MS = 4 * MINUTE;

/** Says when a long scheduled job should stop: at its time limit, or at shutdown. */
export class JobRuns {
  private isStopping = false;

  /** Gives a function that says when this run should stop. */
  start(): () => boolean {
    const end = performance.now() + MAX_RUN_MS;
    return () => this.isStopping || performance.now() > end;
  }

  stopAll(): void {
    this.isStopping = true;
  }
}
