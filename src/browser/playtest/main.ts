import { GameFrame } from '../host/game-frame.js';
import type { PlaytestPage, PlaytestPageData } from '../playtest-protocol.js';
import { SaveArea } from '../saves/save-area.js';
import { CallQueue } from './call-queue.js';
import { DriverLink } from './driver-link.js';
import { mockHandlers } from './mock-handlers.js';

// One player's page in a playtest. It runs the Game in the same frame and message channel as the
// play page, but has no controls, and mocks answer the SDK calls.

const driver = new DriverLink();
const data = (await (await fetch('/setup')).json()) as PlaytestPageData;
const newArea = (entries = [] as typeof data.saves) =>
  new SaveArea(entries, data.saveLimitBytes, () => undefined);
const saves = { local: newArea(data.saves), session: newArea(), cookies: newArea() };
const calls = new CallQueue(mockHandlers(data, driver), driver);
let frame: GameFrame | undefined;

async function start(url: URL): Promise<void> {
  frame?.remove();
  frame = undefined;
  const conditions = await driver.ask('start');
  const copy = (area: SaveArea) => ({ entries: area.entries(), limitBytes: area.limitBytes });
  const boot = {
    saves: { local: copy(saves.local), session: copy(saves.session), cookies: copy(saves.cookies) },
    muted: false,
    maySnapshot: true,
    playerId: 'playtest',
    conditions,
  };
  const started: GameFrame = new GameFrame(url, 'Game', boot, {
    connected: () => {
      started.element.focus();
    },
    loaded: () => {
      driver.send({ type: 'loaded' });
    },
    message: (message) => {
      if (message.type === 'save') saves[message.area].apply(message.changes);
      if (message.type === 'call' && started === frame) calls.add(message, started);
    },
    reloaded: (next) => void start(next),
    responding: () => undefined,
  });
  frame = started;
  document.body.append(started.element);
}

const playtestPage: PlaytestPage = {
  reply: driver.receive.bind(driver),
  deliver(events) {
    for (const event of events) frame?.send(event);
  },
  setOffline: (isOffline) => (calls.isOffline = isOffline),
  reload: () => void start(new URL(data.gameUrl)),
  saves: () => saves.local.entries(),
};
Object.assign(window, { playtestPage });
playtestPage.reload();
