import type { Acted, Action, Grants, Moment, Request, Scores } from '../rules-protocol.js';

// This file runs inside QuickJS, before the rules. So it can import only types. The rules can tamper
// with it, and `answers.ts` checks all that it says.

type Callable = (...args: unknown[]) => unknown;
type Rules = Record<string, unknown>;
/** Gives the next numbers of a stream, as JSON. The seeds stay outside. */
type Draw = (stream: 'seed' | 'dailySeed', block: number) => string;

const MAX_LOGS = 20;
const MAX_TEXT = 300;
const { parse, stringify } = JSON;

let draw: Draw;
let moment: Moment | undefined;
/** The function that is running, whose line stands in for an error that has none. */
let running: unknown;
const logs: string[] = [];
/** Errors that the rules made themselves, of the kinds that the engine throws too. */
const deliberate = new WeakSet<object>();

/** Thrown where the rules break their contract. */
class Mistake extends Error {}

function insist(isTrue: unknown, message: string): asserts isTrue {
  if (!isTrue) throw new Mistake(message);
}

const isObject = (value: unknown): value is Rules => typeof value === 'object' && value !== null;

function currentMoment(): Moment {
  insist(moment, 'Chance and time exist only inside setup and the moves. Move this line there.');
  return moment;
}

function streamOf(name: Parameters<Draw>[0]): () => number {
  let [numbers, block] = [[] as number[], 0];
  return () => {
    currentMoment();
    if (numbers.length === 0) numbers = parse(draw(name, block++)) as number[];
    return numbers.pop() ?? 0;
  };
}

const [random, dailyRandom] = [streamOf('seed'), streamOf('dailySeed')];

function replaceGlobals(): void {
  const globals = globalThis as unknown as Record<string, unknown>;
  Math.random = random;
  Date.now = () => currentMoment().now;
  globals.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (target, args, self) =>
      Reflect.construct(target, args.length > 0 ? args : [currentMoment().now], self) as Date,
    apply: () => String(new Date()),
  });
  for (const kind of [TypeError, RangeError, SyntaxError, ReferenceError]) {
    const make = (_target: unknown, args: unknown[], self: object = kind) => {
      const error = Reflect.construct(kind, args, self as Callable) as Error;
      deliberate.add(error);
      return error;
    };
    globals[kind.name] = new Proxy(kind, {
      construct: make,
      apply: (target, _self, args: unknown[]) => make(target, args),
    });
  }
  globals.structuredClone = (value: unknown): unknown => parse(toJson(value, 'A clone')) as unknown;
  const log = (...values: unknown[]) => {
    const texts = values.map((value) => (isObject(value) ? stringify(value) : String(value)));
    if (logs.length < MAX_LOGS) logs.push(texts.join(' ').slice(0, MAX_TEXT));
  };
  globals.console = { log, info: log, warn: log, error: log, debug: log };
}

/** JSON would lose these without a word, and the next move would go wrong. */
function toJson(whole: unknown, what: string): string {
  const json = (stringify(whole ?? null) as string | undefined) ?? 'null';
  // Looking at each value takes several times as long, and a lost one leaves one of these.
  if (!json.includes('null') && !json.includes('{}')) return json;
  return stringify(whole ?? null, (key, value: unknown) => {
    const isLost =
      typeof value === 'number'
        ? value - value !== 0
        : typeof value === 'function' || value instanceof Map || value instanceof Set;
    if (!isLost) return value;
    const kind = typeof value === 'number' ? value : `a ${(value as object).constructor.name}`;
    throw new Mistake(`${what} holds ${kind} at "${key}", which JSON cannot. Use plain data.`);
  });
}

function call(owner: Rules, name: string, ...args: unknown[]): unknown {
  running = owner[name];
  const value = (running as Callable).apply(owner, args);
  insist(!(value instanceof Promise), `${name} must not be async.`);
  return value;
}

function describe(rules: Rules) {
  const { boards = [], daily = false, turnSeconds = null, moves, leave } = rules;
  for (const name of ['setup', 'turn', 'view', 'result'])
    insist(typeof rules[name] === 'function', `The rules need a function named ${name}.`);
  const functions = isObject(moves) ? Object.values(moves) : [];
  insist(
    functions.length > 0 && functions.every((move) => typeof move === 'function'),
    'The rules need moves, an object with a function for each move.',
  );
  insist(
    Array.isArray(boards) && boards.length <= 20 && boards.every((id) => typeof id === 'string'),
    'boards must be a list of up to 20 board ids.',
  );
  insist(
    turnSeconds === null ||
      (typeof turnSeconds === 'number' && turnSeconds >= 10 && turnSeconds <= 604_800),
    'turnSeconds must be a number from 10 to 604800, which is a week. For no limit, leave it out.',
  );
  return { boards, daily: !!daily, turnSeconds, hasLeave: typeof leave === 'function' };
}

function playersIn(given: unknown, what: string): number[] {
  const list: unknown[] = Array.isArray(given) ? given : given === null ? [] : [given];
  const { players } = currentMoment().terms;
  const advice = players === 1 ? " For more players, raise the Game's maxPlayers." : '';
  insist(
    list.every((one) => Number.isInteger(one) && Number(one) >= 1 && Number(one) <= players),
    `${what} must list players by their numbers, from 1 to ${players}. It gave ${stringify(given)}.${advice}`,
  );
  return [...new Set(list as number[])].sort((a, b) => a - b);
}

function grantsIn(given: unknown): Grants {
  insist(
    isObject(given) && !Array.isArray(given) && Object.keys(given).length <= 100,
    'achievements must list players for each of up to 100 keys, such as { flawless: [1] }.',
  );
  return Object.fromEntries(
    Object.entries(given).map(([key, players]) => [
      key,
      playersIn(players || [], `achievements["${key}"]`),
    ]),
  );
}

function resultIn(rules: Rules, given: unknown): Acted['result'] {
  if (!given) return null;
  insist(
    isObject(given) && ['winners', 'scores', 'achievements'].some((name) => name in given),
    'result must give null, or { winners, scores }. For a draw, give { winners: [] }.',
  );
  const scores = (given.scores ?? {}) as Scores;
  for (const [board, own] of Object.entries<unknown>(scores)) {
    const named = (rules.boards ?? []) as string[];
    insist(named.includes(board), `result has a score for "${board}". Name it in boards.`);
    insist(
      isObject(own) && Object.values(own).every(Number.isFinite),
      `scores["${board}"] must give a finite number for each player, such as { 1: 40 }.`,
    );
    playersIn(Object.keys(own).map(Number), `scores["${board}"]`);
  }
  const achievements = given.achievements ? grantsIn(given.achievements) : undefined;
  return { winners: playersIn(given.winners ?? [], 'winners'), scores, achievements };
}

const contextOf = ({ terms, now }: Moment) => ({
  players: terms.players,
  options: parse(terms.options) as unknown,
  day: terms.day,
  isPractice: !!terms.isPractice,
  now,
  random,
  dailyRandom,
});

/** An arrow function also returns what it assigns, or what `splice` gives, with no such intent. */
function isNewState(returned: unknown, state: unknown): boolean {
  if (!isObject(returned) || Array.isArray(returned) !== Array.isArray(state)) return false;
  const holds = (part: unknown): boolean =>
    part === returned || (isObject(part) && Object.values(part).some(holds));
  return !holds(state);
}

function change(rules: Rules, action: Action, before: string): string {
  const context = contextOf(currentMoment());
  if (action.kind === 'setup') {
    const first = call(rules, 'setup', context);
    insist(isObject(first), 'setup must return the state, as an object.');
    return toJson(first, 'The state');
  }
  const state: unknown = parse(before);
  let returned: unknown;
  if (action.kind === 'leave') {
    for (const player of action.players)
      returned = call(rules, 'leave', state, { ...context, player, reason: action.reason });
  } else {
    const { name, argument, player } = action;
    const moves = rules.moves as Rules;
    if (!Object.hasOwn(moves, name)) throw new Error(`The rules have no move ${stringify(name)}.`);
    returned = call(moves, name, state, argument && parse(argument), { ...context, player });
  }
  const after = toJson(state, 'The state');
  insist(
    after !== before || !isNewState(returned, state),
    'A move must change the state that it is given. What it returns is ignored.',
  );
  return after;
}

/** Each function gets its own copy, so that none can change what the next one sees. */
function read(rules: Rules, state: string): Acted {
  const result = resultIn(rules, call(rules, 'result', parse(state)));
  const turn = result ? [] : playersIn(call(rules, 'turn', parse(state)), 'turn');
  const views = Array.from({ length: currentMoment().terms.players }, (_none, index) =>
    toJson(call(rules, 'view', parse(state), index + 1), 'A view'),
  );
  return { state, views, turn, result };
}

function choose(bot: unknown, { view, player, ...rest }: Extract<Request, { kind: 'choose' }>) {
  insist(typeof bot === 'function', 'The bot must be a function.');
  const { players, options } = contextOf(rest);
  const choice = call({ bot }, 'bot', parse(view), { player, players, options, random });
  if (!choice) return null;
  const [name, argument] = (Array.isArray(choice) ? choice : [choice]) as unknown[];
  insist(typeof name === 'string', "The bot must return [move, argument], such as ['guess', 50].");
  return { name, argument: argument === undefined ? undefined : toJson(argument, 'The argument') };
}

const lineOfFunction = (given: unknown) =>
  (given as { lineNumber?: number } | undefined)?.lineNumber;

/** The engine's own errors can quote a secret. Only what the rules throw themselves may reach a player. */
function failureOf(error: unknown, mayRefuse: boolean) {
  const { name, message, stack } = isObject(error)
    ? error
    : { message: error, name: '', stack: '' };
  const line = Number(/\brules:(\d+)/.exec(String(stack))?.[1]) || lineOfFunction(running);
  const isFromEngine =
    error === null ||
    (/^(Type|Range|Syntax|Reference|Internal|URI)Error$/.test(String(name)) &&
      !deliberate.has(error as object));
  const text = String(message).slice(0, MAX_TEXT);
  if (mayRefuse && !isFromEngine && !(error instanceof Mistake)) return { refusal: text, line };
  // With no memory left for an error, the engine throws null.
  if (error === null) return { fault: { message: 'InternalError: out of memory', line } };
  return { fault: { message: isFromEngine ? `${String(name)}: ${text}` : text, line } };
}

function answer(program: unknown, request: Request) {
  let mayRefuse = false;
  try {
    if (request.kind === 'load') return { value: null };
    if (request.kind === 'choose') return { value: choose(program, (moment = request)) };
    insist(isObject(program), 'The rules must be an object, after "export default".');
    if (request.kind !== 'act') return { value: describe(program) };
    moment = request;
    mayRefuse = request.action.kind !== 'leave';
    const state = change(program, request.action, request.state);
    mayRefuse = false;
    return { value: read(program, state) };
  } catch (error) {
    return failureOf(error, mayRefuse);
  }
}

/** Gives the function that answers each request. */
export default function install(drawNumbers: Draw) {
  draw = drawNumbers;
  replaceGlobals();
  return (program: unknown, json: string): string => {
    const request = parse(json) as Request | { kind: 'line'; path: string[] };
    if (request.kind !== 'line') return stringify({ ...answer(program, request), logs });
    const found = request.path.reduce(
      (owner, name) => (owner as Rules | undefined)?.[name],
      program,
    );
    return stringify(lineOfFunction(found) ?? null);
  };
}
