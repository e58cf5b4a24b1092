import { BrowserRecords } from '../browser-records.js';

/** The server takes no more in one request. */
const MAX_KEPT = 12;

interface GuestPlay {
  /** The Game's. */
  id: string;
  versionId: string;
  playedAt: number;
}

const records = new BrowserRecords<GuestPlay>('miradock/played/');

/** The Games that this browser has played as a guest, latest first. */
export const guestPlays = () => records.list().sort((a, b) => b.playedAt - a.playedAt);

export function forgetGuestPlay(id: string): void {
  records.delete(id);
}

export function noteGuestPlay(id: string, versionId: string): void {
  records.put({ id, versionId, playedAt: Date.now() });
  for (const oldest of guestPlays().slice(MAX_KEPT)) forgetGuestPlay(oldest.id);
}
