import { withForwardedCalls } from './forward-calls.js';
import type { HostLink } from './host-link.js';
import { createJsonStorage } from './json-storage.js';
import { createMatches } from './matches.js';
import { createRooms } from './room.js';
import type { SdkEvents } from './sdk-events.js';
import { capture, chooseCanvas } from './snapshot.js';

/**
 * Builds the `MiraDock` global. Only members that need code in the frame are listed here.
 * No member uses `this` or forwards extra arguments, so each can serve as an event handler.
 */
export function createSdk(host: HostLink, events: SdkEvents, maySnapshot: boolean): MiraDock.Sdk {
  return withForwardedCalls(host, {
    version: 1,
    on: (event, listener) => events.on(event, listener),
    storage: createJsonStorage(localStorage),
    rooms: createRooms(host),
    matches: createMatches(host),
    report: (draft) => host.call('report', draft?.category, draft?.description),
    // The server enforces who may set the cover. This only skips capturing a picture that it would
    // refuse.
    snapshot: async (canvas) =>
      maySnapshot
        ? host.call('snapshot', await capture(chooseCanvas(canvas)))
        : { accepted: false },
  });
}
