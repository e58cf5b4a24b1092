import { createContext, Script } from 'node:vm';
import type { ValidationReport } from './report.js';
import type { ValidationRules } from './rules.js';
import { type Validation, validateGame } from './validate-game.js';

export interface ValidationTask {
  html: string | Uint8Array;
  rules: ValidationRules;
  timeoutMs: number;
}

export interface ValidationOutcome {
  report: ValidationReport;
  sanitized: Uint8Array;
}

// `vm` is here for its timeout alone, and runs none of the Game's code. The clock starts when the
// work does, and stopping the work leaves this thread and its compiled code in place.
const context = createContext({});
const callWork = new Script('work()');

export default function run({ html, rules, timeoutMs }: ValidationTask): ValidationOutcome {
  const text = typeof html === 'string' ? html : Buffer.from(html).toString();
  context.work = () => validateGame(text, rules);
  const { report, sanitized } = callWork.runInContext(context, {
    timeout: timeoutMs,
  }) as Validation;
  return { report, sanitized: Buffer.from(sanitized) };
}
