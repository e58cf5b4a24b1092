import type { HostLink } from './host-link.js';
import { createJsonStorage } from './json-storage.js';
import { createRooms } from './room.js';
import type { SdkEvents } from './sdk-events.js';
import { capture, chooseCanvas } from './snapshot.js';

/** No member uses `this` or passes on stray arguments, so each can serve as an event handler. */
export function createSdk(host: HostLink, events: SdkEvents, maySnapshot: boolean): MiraDock.Sdk {
  return {
    version: 1,
    ready: () => host.call('ready'),
    gameplayStart: () => host.call('gameplayStart'),
    gameplayStop: () => host.call('gameplayStop'),
    on: (event, listener) => events.on(event, listener),
    requestFullscreen: () => host.call('requestFullscreen'),
    getPlayer: () => host.call('getPlayer'),
    requestSignIn: () => host.call('requestSignIn'),
    storage: createJsonStorage(localStorage),
    leaderboards: {
      submit: (boardId, score) => host.call('leaderboards.submit', boardId, score),
      top: (boardId, limit) => host.call('leaderboards.top', boardId, limit),
      aroundMe: (boardId, range) => host.call('leaderboards.aroundMe', boardId, range),
    },
    store: {
      list: () => host.call('store.list'),
      purchase: (sku) => host.call('store.purchase', sku),
      entitlements: () => host.call('store.entitlements'),
      consume: (sku, idempotencyKey) => host.call('store.consume', sku, idempotencyKey),
    },
    rooms: createRooms(host),
    tip: () => host.call('tip'),
    report: (draft) => host.call('report', draft?.category, draft?.description),
    // The server decides. This only spares players the cost of a picture that it would refuse.
    snapshot: async (canvas) =>
      maySnapshot
        ? host.call('snapshot', await capture(chooseCanvas(canvas)))
        : { accepted: false },
  };
}
