import type { GameMessage, HostMessage } from '../messages.js';
import type { CallResults } from '../sdk-calls.js';
import { SdkError } from '../sdk-error.js';
import { ServerError } from './server.js';

/** Server error codes that a Game can act on. Any other becomes `unavailable`. */
const SDK_CODES: Partial<Record<string, MiraDock.ErrorCode>> = {
  validation_error: 'invalid_argument',
  not_found: 'not_found',
  rate_limited: 'rate_limited',
};

/** Arguments come from the Game, so each handler checks its own. */
export type CallHandlers = {
  [Method in keyof CallResults]: (
    args: unknown[],
  ) => CallResults[Method] | Promise<CallResults[Method]>;
};

/** One feature's handlers. `Name` is a call, such as `tip`, or a whole group, such as `store`. */
export type HandlersFor<Name extends keyof MiraDock.Sdk | 'room' | 'match'> = Pick<
  CallHandlers,
  Extract<keyof CallHandlers, Name | `${Name}.${string}`>
>;

export async function answerCall(
  handlers: CallHandlers,
  { id, method, args }: Extract<GameMessage, { type: 'call' }>,
): Promise<HostMessage> {
  try {
    if (!Object.hasOwn(handlers, method)) {
      throw new SdkError('invalid_argument', 'The SDK has no such call.');
    }
    return { type: 'result', id, value: await handlers[method as keyof CallHandlers](args) };
  } catch (error) {
    if (error instanceof SdkError) {
      return { type: 'failure', id, code: error.code, message: error.message };
    }
    if (error instanceof ServerError) {
      return {
        type: 'failure',
        id,
        code: error.sdkCode ?? SDK_CODES[error.code] ?? 'unavailable',
        message: error.message,
      };
    }
    // An unexpected error is logged here. Its details must not reach the Game.
    reportError(error);
    return { type: 'failure', id, code: 'unavailable', message: 'The page could not do that.' };
  }
}
