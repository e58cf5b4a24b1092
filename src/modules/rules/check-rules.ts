import { hashSecret } from '../../platform/secrets.js';
import { advance, NOT_BEGUN } from './referee.js';
import type { Declarations, Fault, Outcome, Run } from './rules-protocol.js';

/** The page does not say how many play, and `setup` may refuse some numbers. */
const SEATS_TO_TRY = [2, 1, 3, 4, 5, 6, 7, 8];

export const keyOf = (source: string) => hashSecret(source);

export const faultIn = (outcome: Exclude<Outcome<unknown>, { value: unknown }>): Fault =>
  'fault' in outcome ? outcome.fault : { message: outcome.refusal, line: outcome.line };

/** Loads the rules, and has them begin a match. */
export async function checkRules(
  run: Run,
  source: string,
  now: Date,
): Promise<Declarations | { fault: Fault }> {
  const program = { key: keyOf(source), source };
  const described = await run(program, { kind: 'describe' });
  if (!('value' in described)) return { fault: faultIn(described) };

  const rules = { ...program, ...described.value };
  const day = now.toISOString().slice(0, 10);
  let first: Fault | undefined;
  for (const players of rules.daily ? [1] : SEATS_TO_TRY) {
    const terms = { players, options: '{}', day, seed: 'check', dailySeed: 'daily check' };
    const table = { run, rules, terms, maxMoves: 1 };
    const outcome = await advance(table, NOT_BEGUN, { kind: 'setup' }, now.getTime());
    if ('value' in outcome) return described.value;
    const fault = faultIn(outcome);
    const advice =
      'refusal' in outcome ? ' (setup is tried when options are {}, so give each a default.)' : '';
    first ??= { ...fault, message: fault.message + advice };
    // Each try of rules that break a limit would take as long again.
    if (/^It (took|needed)/.test(first.message)) break;
  }
  return { fault: { line: first?.line, message: `A match cannot begin. ${first?.message}` } };
}
