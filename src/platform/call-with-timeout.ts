import { createContext, Script } from 'node:vm';

// `vm` is here for its timeout alone, and runs none of a Game's code.
const context = createContext({});
const callWork = new Script('work()');

/** Stops synchronous work, WebAssembly included, and leaves the thread and its compiled code in place. */
export function callWithTimeout<Result>(timeout: number, work: () => Result): Result {
  context.work = work;
  return callWork.runInContext(context, { timeout }) as Result;
}

export const isTimeout = (error: unknown) =>
  (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
