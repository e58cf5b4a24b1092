import type { HostLink } from './host-link.js';
import type { SdkEvents } from './sdk-events.js';

/** No member uses `this` or passes on stray arguments, so each can serve as an event handler. */
export function createSdk(host: HostLink, events: SdkEvents): MiraDock.Sdk {
  return {
    version: 1,
    ready: () => host.call('ready'),
    gameplayStart: () => host.call('gameplayStart'),
    gameplayStop: () => host.call('gameplayStop'),
    on: (event, listener) => events.on(event, listener),
    requestFullscreen: () => host.call('requestFullscreen'),
    getPlayer: () => host.call('getPlayer'),
    requestSignIn: () => host.call('requestSignIn'),
  };
}
