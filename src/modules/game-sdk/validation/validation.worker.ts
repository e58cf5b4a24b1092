import { callWithTimeout, isTimeout } from '../../../platform/call-with-timeout.js';
import { gaveUp, type ValidationOutcome, type ValidationTask } from './task.js';
import { validateGame } from './validate-game.js';

export default function run({
  html,
  siblings,
  rules,
  timeoutMs,
}: ValidationTask): ValidationOutcome {
  const text = typeof html === 'string' ? html : Buffer.from(html).toString();
  try {
    const { sanitized, ...rest } = callWithTimeout(timeoutMs, () =>
      validateGame(text, rules, siblings),
    );
    return { ...rest, sanitized: Buffer.from(sanitized) };
  } catch (error) {
    // Handled here, because an error loses its `code` when it is passed to the main thread.
    if (!isTimeout(error)) throw error;
    return gaveUp('time_limit', `${timeoutMs / 1000} s`);
  }
}
