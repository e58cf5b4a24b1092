import { SECOND } from '../../../../platform/clock.js';
import type { Problem } from '../../playtest-report.js';
import { runStep, StepFailure } from './steps.js';
import { SETTLE_MS } from './tester.js';
import type { Tester } from './tester.js';
import { OutOfTime } from './timeline.js';

const IDLE_MS = 50;

function problemOf(error: unknown, { timeline }: Tester, step: number, isFast: boolean): Problem {
  if (error instanceof StepFailure) return error.problem;
  if (!(error instanceof OutOfTime)) throw error;
  const advice = isFast
    ? 'Play less at once, starting from a save, or draw less in a smaller viewport.'
    : 'Shorten the script, or use clock: "fast".';
  const played = Math.round(timeline.now / SECOND);
  const message = `The playtest ran out of time after ${played} seconds of play. ${advice}`;
  return { code: 'time_limit', message, step };
}

const unlessOutOfTime = (error: unknown) => {
  if (!(error instanceof OutOfTime)) throw error;
};

/** Plays every player's script. One who has finished stays in the Game until all have. */
export async function playScripts(testers: Tester[], isFast: boolean): Promise<void> {
  // One after another, so that the first to enter a room is always the same.
  for (const tester of testers) await tester.timeline.inTurns(() => tester.load());

  let playing = testers.length;
  async function playScript(tester: Tester): Promise<void> {
    const { timeline, plan, tab } = tester;
    const { seen } = tab.observer;
    let index = 0;
    try {
      await tester.untilReady();
      await tester.screenshot(null);
      for (const step of plan.script) {
        await runStep(tester, step, index);
        index++;
      }
    } catch (error) {
      seen.failure = problemOf(error, tester, index, isFast);
      await tester.screenshot(`at step ${index}, which failed`);
      await tester.readSaves();
    } finally {
      playing--;
    }

    const untilAllEnd = async () => {
      while (playing > 0) await timeline.pass(IDLE_MS);
      if (!seen.failure) await timeline.pass(SETTLE_MS).then(() => tester.untilSaved());
    };
    await untilAllEnd().catch(unlessOutOfTime);
    if (seen.failure) return;
    await tester.screenshot('at the end');
    await tester.readSaves();
  }
  await Promise.all(testers.map((tester) => tester.timeline.inTurns(() => playScript(tester))));
}
