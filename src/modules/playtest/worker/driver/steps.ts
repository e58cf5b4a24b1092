import type { JobResult } from '../../../../browser/playtest-protocol.js';
import type { Step } from '../../playtest-arguments.js';
import type { Problem } from '../../playtest-report.js';
import { durationOf } from '../../playtest-task.js';
import type { Point } from './input.js';
import { fromJson, pointWithin } from './probe-answers.js';
import { cleanText, framesOf, urlOfStep } from './spots.js';
import type { Tester } from './tester.js';

/** How long a step waits for its condition or its promise, unless it has `ms`. */
const PATIENCE_MS = 5000;
/** For all of one player's values together. */
const MAX_VALUES_LENGTH = 32_000;
const MAX_SHOWN_LENGTH = 400;

/** Ends a player's script. */
export class StepFailure extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

/** Does one step of a script. */
export async function runStep(tester: Tester, step: Step, index: number): Promise<void> {
  const {
    input,
    timeline,
    plan: { viewport },
  } = tester;
  const { action, x = viewport.width / 2, y = viewport.height / 2, toX = x, toY = y } = step;
  const ms = durationOf(step);
  switch (action) {
    case 'key':
      return input.press(step.key, ms);
    case 'keyDown':
      return input.key('down', step.key);
    case 'keyUp':
      return input.key('up', step.key);
    case 'type':
      return input.type(step.text ?? '');
    case 'tap':
      return input.stroke(step.text ? await find(tester, step.text, index) : { x, y }, ms);
    case 'move':
      return input.hover({ x, y });
    case 'drag':
      return input.stroke(step.text ? await find(tester, step.text, index) : { x, y }, ms, {
        x: toX,
        y: toY,
      });
    case 'wait':
      return timeline.pass(ms);
    case 'eval':
      return evaluate(tester, step, index);
    case 'waitFor':
    case 'expect':
      return check(tester, step, index);
    case 'screenshot':
      return tester.screenshot(`at step ${index}`);
    case 'reload':
      return tester.reload(step.date);
    case 'disconnect':
    case 'reconnect':
      return tester.setOffline(action === 'disconnect');
  }
}

function runCode(
  { timeline }: Tester,
  { action, code = '', ms = PATIENCE_MS }: Step,
  index: number,
) {
  const source = `${code}\n//# sourceURL=${urlOfStep(index)}`;
  return timeline.run(ms, { id: index, source, isRepeated: action === 'waitFor' });
}

/** What came of code that threw, or never finished. */
function troubleOf({ tab }: Tester, result: JobResult | undefined, { ms = PATIENCE_MS }: Step) {
  if (!result)
    return {
      text: `gave no value. Its promise was still pending after ${ms} ms, or the Game left its page.`,
    };
  if (!result.error) return undefined;
  const { message, stack } = result.error;
  const { file, line } = tab.observer.spotOf(framesOf(stack));
  const advice =
    message.startsWith('ReferenceError') && !line
      ? ". Steps see only globals: put a variable of a module, or an earlier step's let or const, on window."
      : '';
  return { text: `threw ${cleanText(message)}${advice}`, file, line };
}

async function evaluate(tester: Tester, step: Step, index: number): Promise<void> {
  const result = await runCode(tester, step, index);
  const { text, ...spot } = troubleOf(tester, result, step) ?? {};
  if (text || !result)
    throw new StepFailure({ code: 'step_failed', message: `eval ${text}`, ...spot, step: index });
  const { seen } = tester.tab.observer;
  const values = (seen.values ??= []);
  const fits = JSON.stringify(values).length + result.json.length <= MAX_VALUES_LENGTH;
  if (!fits) seen.dropped.values = (seen.dropped.values ?? 0) + 1;
  values.push(fits ? fromJson(result.json) : '…');
}

async function check(tester: Tester, step: Step, index: number): Promise<void> {
  const result = await runCode(tester, step, index);
  if (result?.isTruthy) return;
  const operands = (result?.operands ?? []).map(([label, json]) => `${label} was ${json}`);
  const { text, ...spot } = troubleOf(tester, result, step) ?? {
    text: `gave ${result?.json.slice(0, MAX_SHOWN_LENGTH).toWellFormed()}${operands.length > 0 ? ': ' : ''}${operands.join(', ')}`,
  };
  const start =
    step.action === 'waitFor' ? `After ${step.ms ?? PATIENCE_MS} ms, waitFor` : 'expect';
  throw new StepFailure({
    code: 'expect_failed',
    message: `${start} ${text}`,
    ...spot,
    step: index,
  });
}

async function find({ timeline, plan }: Tester, text: string, index: number): Promise<Point> {
  const source = `__playtest.find(${JSON.stringify(text)})`;
  const result = await timeline.run(PATIENCE_MS, { id: index, source, isRepeated: true });
  const { data: found } = pointWithin(plan.viewport).safeParse(fromJson(result?.json ?? ''));
  if (found) return found;
  const reason = result?.error?.message.replace(/^Error: /, '') ?? 'The Game has left its page.';
  const message = `${JSON.stringify(text)} could not be tapped. ${reason}`;
  throw new StepFailure({ code: 'step_failed', message, step: index });
}
