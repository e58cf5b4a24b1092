import { BrowserRecords } from '../browser-records.js';
import { Courier } from '../outbox/courier.js';
import { Outbox } from '../outbox/outbox.js';
import { OUTBOX_PREFIX, runOutbox } from '../outbox/run-outbox.js';
import type { PlayConfig } from '../play-config.js';
import { page } from './page.js';
import type { Server } from './server.js';

/**
 * Starts the play page's outbox. A preview's is in memory, and never sees the browser's real one. An
 * embed has one of its own, so that nothing done on another site passes to an account.
 */
export function openOutbox(config: PlayConfig, server: Server): Outbox {
  const { gameId, accountId, player, preview, isEmbedded } = config;
  const prefix = isEmbedded ? `miradock/embed-outbox/${gameId}/` : OUTBOX_PREFIX;
  const outbox = new Outbox({
    records: new BrowserRecords(prefix, preview ? null : undefined),
    courier: new Courier(accountId, new Map([[gameId, server]]), preview !== null || isEmbedded),
    accountId,
    isGuest: player.isGuest,
    clockOffset: config.openedAt - Date.now(),
  });
  const showGuestNotes = () => {
    const kinds = outbox.waiting(gameId).map(({ kind }) => kind);
    page.guestScore.hidden = !kinds.includes('score');
    page.guestAchievements.hidden = !kinds.includes('unlock');
    page.guestLike.hidden = !kinds.includes('like');
  };
  if (player.isGuest) outbox.listen(showGuestNotes);
  runOutbox(outbox, page.outbox);
  return outbox;
}
