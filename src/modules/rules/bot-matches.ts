import { faultIn } from './check-rules.js';
import { advance, leave, NOT_BEGUN, STUCK } from './referee.js';
import type { MatchResult, Position, Table } from './referee.js';
import type { Action, Fault, Program, RuleLimits, Run, Terms } from './rules-protocol.js';
import { drawBlock } from './sandbox/chance.js';

/** A thread plays for this long, and then lets other callers have their turn. */
const SLICE_MS = 25;
/** A bot may try moves until one is allowed. After this many in a row, it has none. */
const MAX_TRIES = 200;
const MAX_KEPT_LINES = 40;
const MOVE_MS = 5000;
/** In each match, `leave` is tried before one of its first moves. */
const LEAVING_MOVES = 8;

/** The match that is being played. It is plain data, as it waits outside the thread between slices. */
export interface BotMatch {
  seed: number;
  position: Position;
  tries: number;
  /** Its latest moves, and what the rules logged. */
  log: string[];
}

export interface Trouble extends Fault {
  kind: 'error' | 'bot_error' | 'stuck';
}

export interface FinishedBotMatch {
  seed: number;
  moves: number;
  result?: MatchResult;
  trouble?: Trouble;
}

export interface BotRun {
  rules: Table['rules'];
  bot: Program;
  players: number;
  options: string;
  startsAt: number;
  /** Each match has the seed after that of the one before. */
  lastSeed: number;
  current: BotMatch;
  /** Those that ended in the latest slice. */
  finished: FinishedBotMatch[];
  /** The messages of the moves that the rules refused in it. */
  refusals: string[];
  isDone: boolean;
}

export const newBotMatch = (seed: number): BotMatch => ({
  seed,
  position: NOT_BEGUN,
  tries: 0,
  log: [],
});

export const describeMove = (player: number, name: string, argument = '') =>
  `${player}: ${name}(${argument.slice(0, 100)})`;

function termsOf({ players, options, startsAt, current: { seed } }: BotRun): Terms {
  const day = new Date(startsAt).toISOString().slice(0, 10);
  return { players, options, day, seed: `bots ${seed}`, dailySeed: `daily bots ${seed}` };
}

function note({ log }: BotMatch, ...lines: string[]): void {
  log.push(...lines);
  log.splice(0, log.length - MAX_KEPT_LINES);
}

/** No bot resigns, so this tries it on the side. The match goes on from where it was. */
async function tryLeaving(table: Table, match: BotMatch, player: number, now: number) {
  const { seed, position, tries } = match;
  const isDue = tries === 0 && position.steps === 1 + (Math.abs(seed) % LEAVING_MOVES);
  if (!table.rules.hasLeave || !isDue) return undefined;
  const action = { kind: 'leave', players: [player], reason: 'resigned' } satisfies Action;
  const { fault } = await leave(table, position, action, now);
  if (fault) note(match, `${player} resigns`);
  return fault;
}

/** Gives what went wrong, if anything did. */
async function playOnce(table: Table, bots: BotRun): Promise<Trouble | undefined> {
  const { current: match } = bots;
  const { position } = match;
  const now = bots.startsAt + position.steps * MOVE_MS;
  let action: Parameters<typeof advance>[2] = { kind: 'setup' };
  if (position.steps > 0) {
    const terms = { ...table.terms, seed: `bot ${match.seed} ${match.tries}` };
    const [chance = 0] = drawBlock(terms.seed, position.steps, -1);
    const player = position.turn[Math.floor(chance * position.turn.length)] ?? 1;
    const leaveFault = await tryLeaving(table, match, player, now);
    if (leaveFault) return { kind: 'error', ...leaveFault };
    const view = position.views[player - 1] ?? 'null';
    const choice = await table.run(bots.bot, {
      kind: 'choose',
      player,
      view,
      terms,
      step: position.steps,
      now,
    });
    note(match, ...(choice.logs ?? []));
    if (!('value' in choice)) return { kind: 'bot_error', ...faultIn(choice) };
    if (!choice.value) {
      const isLast = ++match.tries >= MAX_TRIES || position.turn.length === 1;
      return isLast ? { kind: 'stuck', message: 'The bot gave no move.' } : undefined;
    }
    action = { kind: 'move', player, ...choice.value };
  }

  const outcome = await advance(table, position, action, now);
  if ('refusal' in outcome && action.kind === 'move') {
    bots.refusals.push(outcome.refusal);
    if (++match.tries < MAX_TRIES) return undefined;
    const message = `The rules refused ${MAX_TRIES} moves in a row, the last with: ${outcome.refusal}`;
    return { kind: 'stuck', message, line: outcome.line };
  }
  if (action.kind === 'move')
    note(match, describeMove(action.player, action.name, action.argument));
  note(match, ...(outcome.logs ?? []));
  if ('value' in outcome) return void Object.assign(match, { position: outcome.value, tries: 0 });
  const fault = faultIn(outcome);
  const isStuck = fault.message === STUCK || position.steps > table.maxMoves;
  return { kind: isStuck ? 'stuck' : 'error', ...fault };
}

/** Has the bot play every seat, match after match, for one slice of time. */
export async function playBots(run: Run, given: BotRun, limits: RuleLimits): Promise<BotRun> {
  const bots: BotRun = { ...given, finished: [], refusals: [] };
  const end = performance.now() + SLICE_MS;
  while (!bots.isDone && performance.now() < end) {
    const table = { run, rules: bots.rules, terms: termsOf(bots), maxMoves: limits.moves };
    const trouble = await playOnce(table, bots);
    const { seed, position } = bots.current;
    if (!trouble && !position.result) continue;
    const moves = Math.max(0, position.steps - 1);
    bots.finished.push({ seed, moves, trouble, result: position.result ?? undefined });
    bots.isDone = seed === bots.lastSeed;
    if (!bots.isDone) bots.current = newBotMatch(seed + 1);
  }
  return bots;
}
