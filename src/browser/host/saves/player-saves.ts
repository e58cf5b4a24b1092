import type { Boot } from '../../messages.js';
import type { PlayConfig } from '../../play-config.js';
import { SaveArea, type SaveAreaName, type SaveChange } from '../../saves/save-area.js';
import type { Server } from '../server.js';
import { AccountStore } from './account-store.js';
import { DeviceStore, TabStore, type SaveStore } from './save-stores.js';

const COOKIE_LIMIT_BYTES = 32 * 1024;

/** The server names the Game and the player. Nothing from the frame goes into a scope. */
function scopeOf({ gameId, player, preview }: PlayConfig): string {
  return [gameId, preview ? 'scratch' : 'real', player.isGuest ? 'guest' : player.id].join('/');
}

function localStore(
  config: PlayConfig,
  server: Server,
  onRefusal: (isRefused: boolean) => void,
): SaveStore {
  const { player, preview, saveLimitBytes: limitBytes } = config;
  if (player.isGuest || preview) return new DeviceStore(`${scopeOf(config)}/local`);
  const outbox = new DeviceStore(`${scopeOf(config)}/outbox`);
  const guest = localStore({ ...config, player: { ...player, isGuest: true } }, server, onRefusal);
  return new AccountStore({ server, outbox, guest, limitBytes, onRefusal });
}

/** The true copy of one player's saves in one Game. The frame holds a mirror. */
export class PlayerSaves {
  private constructor(private readonly areas: Record<SaveAreaName, SaveArea>) {}

  /** If they cannot be read or stored, saves last as long as the page. */
  static async load(
    config: PlayConfig,
    server: Server,
    setFailing: (isFailing: boolean) => void,
  ): Promise<PlayerSaves> {
    const onStoreFailure = () => {
      setFailing(true);
    };
    const open = async (store: SaveStore, limitBytes: number) => {
      const entries = await store.load().catch(() => {
        onStoreFailure();
        return [];
      });
      return new SaveArea(entries, limitBytes, (changes) => {
        store.write(changes).catch(onStoreFailure);
      });
    };
    const scope = scopeOf(config);
    const [local, session, cookies] = await Promise.all([
      open(localStore(config, server, setFailing), config.saveLimitBytes),
      open(new TabStore(`${scope}/session`), config.saveLimitBytes),
      open(new DeviceStore(`${scope}/cookies`), COOKIE_LIMIT_BYTES),
    ]);
    return new PlayerSaves({ local, session, cookies });
  }

  /** Drops changes that pass the quota. Only a Game that bypasses the runtime can send those. */
  apply(area: SaveAreaName, changes: SaveChange[]): void {
    this.areas[area].apply(changes);
  }

  snapshot(): Boot['saves'] {
    const copy = (area: SaveArea) => ({ entries: area.entries(), limitBytes: area.limitBytes });
    const { local, session, cookies } = this.areas;
    return { local: copy(local), session: copy(session), cookies: copy(cookies) };
  }
}
