import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import type { Browser } from 'playwright-core';
import { RulesThreads } from '../../../rules/rules-threads.js';
import { plansOf } from '../../playtest-task.js';
import { detectFreeze } from './detect-freeze.js';
import type { DriverMessage, DriverTask, Ending } from './messages.js';
import { playScripts } from './scripts.js';
import { Tab } from './tab.js';
import type { Surroundings } from './tab.js';
import { Tester } from './tester.js';
import type { World } from './tester.js';
import { ScratchBoards } from './world/scratch-boards.js';
import { ScratchMatches } from './world/scratch-matches.js';
import { ScratchRoom } from './world/scratch-room.js';
import { testPlayer } from './world/test-player.js';

const REPORT_MS = 200;

type Send = (message: DriverMessage) => void;

function matchesOf({ rules, rulesSource, setup, seed }: DriverTask, { run, limits }: RulesThreads) {
  return new ScratchMatches({
    table:
      rules && rulesSource
        ? { run, rules: { ...rules, key: 'playtest', source: rulesSource }, maxMoves: limits.moves }
        : undefined,
    // HTML with no Game may have matches of any size.
    game: setup.boards ? setup : { minPlayers: 1, maxPlayers: setup.maxPlayers },
    seed: seed ?? randomInt(1_000_000),
  });
}

async function seatTesters(
  browser: Browser,
  task: DriverTask,
  surroundings: Surroundings,
  sendToWorker: Send,
  threads: RulesThreads,
): Promise<Tester[]> {
  const { setup, gameUrl, roomLimits } = task;
  const plans = plansOf(task);
  const now = () => Math.max(...testers.map(({ timeline }) => timeline.now));
  const world: World = {
    task,
    room: new ScratchRoom(setup, roomLimits, plans.length > 1, now),
    matches: matchesOf(task, threads),
    boards: new ScratchBoards(setup),
    turns: new Mutex(),
    show: (picture) => {
      sendToWorker({ type: 'picture', picture });
    },
  };
  const testers: Tester[] = await Promise.all(
    plans.map(async (plan, index) => {
      const { saves = [], entitlements = [], isGuest } = plan;
      const player = testPlayer(index, isGuest);
      const data = { ...setup, gameUrl, player, saves, entitlements };
      const tab = await Tab.open(browser, task, plan, data, surroundings);
      return new Tester(index, player, plan, tab, world);
    }),
  );
  return testers;
}

/** One playtest. Each player has a browser context of their own. */
export async function play(
  browser: Browser,
  task: DriverTask,
  surroundings: Surroundings,
  sendToWorker: Send,
): Promise<void> {
  const threads = new RulesThreads(task.ruleLimits, 1);
  const testers = await seatTesters(browser, task, surroundings, sendToWorker, threads);
  const report = () => {
    sendToWorker({ type: 'observed', players: testers.map(({ observations }) => observations) });
  };
  // It reports as it goes, since the worker may kill it at any moment.
  const reporting = setInterval(report, REPORT_MS);
  const over = new AbortController();
  const troubles = testers.flatMap(({ tab, index: player }): Promise<Ending>[] => [
    new Promise((resolve) =>
      tab.page.once('crash', () => {
        resolve({ cause: 'memory_limit' });
      }),
    ),
    detectFreeze(tab, over.signal).then((spot) => ({ cause: 'frozen', player, ...spot })),
  ]);
  try {
    const played = playScripts(testers, task.isFast ?? false).then(
      (): Ending => ({ cause: 'finished' }),
      // A crash makes the current step fail just before the `crash` event fires. Delay the failure,
      // so that the crash is what gets reported.
      (error: unknown) => sleep(500).then(() => Promise.reject(error as Error)),
    );
    const ending = await Promise.race([played, ...troubles]);
    report();
    sendToWorker({ type: 'ended', ending });
  } finally {
    over.abort();
    clearInterval(reporting);
    await Promise.all([threads.close(), ...testers.map(({ tab }) => tab.context.close())]);
  }
}
