import { createContext, Script } from 'node:vm';
import { gaveUp, type ValidationOutcome, type ValidationTask } from './task.js';
import { type Validation, validateGame } from './validate-game.js';

// `vm` is here for its timeout alone, and runs none of the Game's code. The clock starts when the
// work does, and stopping the work leaves this thread and its compiled code in place.
const context = createContext({});
const callWork = new Script('work()');

export default function run({
  html,
  siblings,
  rules,
  timeoutMs,
}: ValidationTask): ValidationOutcome {
  const text = typeof html === 'string' ? html : Buffer.from(html).toString();
  context.work = () => validateGame(text, rules, siblings);
  try {
    const { sanitized, ...rest } = callWork.runInContext(context, {
      timeout: timeoutMs,
    }) as Validation;
    return { ...rest, sanitized: Buffer.from(sanitized) };
  } catch (error) {
    // Handled here, because an error loses its `code` when it is passed to the main thread.
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    return gaveUp('time_limit', `${timeoutMs / 1000} s`);
  }
}
