import { LRUCache } from 'lru-cache';
import { isTimeout } from '../../../platform/call-with-timeout.js';
import type { Fault, Outcome, Program, Request, RuleLimits, Run } from '../rules-protocol.js';
import { explained, readAnswer } from './answers.js';
import { Machine, Thrown } from './machine.js';

/** Starting one takes about 10 ms, and each that is kept holds about 1 MiB. */
const machines = new LRUCache<string, Machine>({ max: 32 });

/** Where the function is that a request runs first. */
function pathOf(request: Request): string[] {
  if (request.kind !== 'act') return [];
  const { action } = request;
  return action.kind === 'move' ? ['moves', action.name] : [action.kind];
}

function faultOf(error: unknown): Fault {
  if (error instanceof Thrown) return error.fault;
  if (isTimeout(error)) return { message: 'InternalError: interrupted' };
  // V8's own stack can run out before that of QuickJS does.
  if (error instanceof RangeError) return { message: 'InternalError: stack overflow' };
  return { message: 'It made the engine fail. Look for a very large or very deep value.' };
}

async function withMachine<Result>(
  { key, source }: Program,
  limits: RuleLimits,
  work: (machine: Machine) => Result,
): Promise<Result | { fault: Fault }> {
  const known = machines.get(key);
  const machine = known ?? (await Machine.create(limits));
  machines.delete(key);
  try {
    if (!known) machine.load(source);
    const result = work(machine);
    if (!machine.hasGrown) machines.set(key, machine);
    return result;
  } catch (error) {
    return { fault: explained(faultOf(error), limits) };
  }
}

async function runOnce(program: Program, request: Request, limits: RuleLimits) {
  let isLoaded = false;
  const outcome: Outcome<unknown> = await withMachine(program, limits, (machine) => {
    isLoaded = true;
    const answer = machine.call(request, 'terms' in request ? request : undefined);
    return readAnswer(answer, request, limits);
  });
  if (!('fault' in outcome) || outcome.fault.line || !(isLoaded as boolean)) return outcome;

  // The engine could not say where it was, so name the line on which the function begins.
  const line = await withMachine(program, limits, (machine) =>
    Number(machine.call({ kind: 'line', path: pathOf(request) })),
  );
  const isKnown = typeof line === 'number' && Number.isInteger(line) && line > 0 && line < 1e9;
  return isKnown ? { ...outcome, fault: { ...outcome.fault, line } } : outcome;
}

/** Runs programs on this thread, which each call blocks for up to twice the time limit. */
export const runHere = (limits: RuleLimits): Run =>
  ((program: Program, request: Request) => runOnce(program, request, limits)) as Run;
