import type { MatchSnapshot } from './match-protocol.js';
import type { RoomSnapshot, StatePatch } from './room-protocol.js';

// Derives from docs/game-sdk.d.ts which calls the runtime sends to the host page. The play page and
// the playtest must each have a handler for every one of them.

type Sdk = MiraDock.Sdk;
type AsyncFunction = (...args: never[]) => Promise<unknown>;

/** Async members that the runtime answers itself, or whose arguments or results it converts. */
type WrappedMember = 'storage' | 'rooms' | 'matches' | 'report' | 'snapshot';

/** The calls that the wrapped members send to the host. */
type WrappedCalls = Pick<Sdk, 'report' | 'snapshot'> &
  Record<`rooms.${keyof Sdk['rooms']}`, () => RoomSnapshot> & {
    'room.send': (json: string, to?: string) => void;
    'room.setState': (patch: StatePatch) => void;
    'room.leave': () => void;
  } & Record<
    `matches.${Exclude<keyof Sdk['matches'], 'mine'>}` | `match.${'move' | 'resign'}`,
    () => MatchSnapshot
  > & { 'matches.mine': Sdk['matches']['mine'] };

/** The host answers by message, so only an async function, or a group of them, can be forwarded. */
type CanForward<Member> = [Member] extends [(...args: never[]) => unknown]
  ? Member extends AsyncFunction
    ? true
    : false
  : Member[keyof Member] extends AsyncFunction
    ? true
    : false;

/** Members that the runtime passes straight to the host, with no code of their own. */
type ForwardedMember = Exclude<
  { [Name in keyof Sdk]: CanForward<Sdk[Name]> extends true ? Name : never }[keyof Sdk],
  WrappedMember
>;

/** The rest of the SDK, which runtime/sdk.ts must implement. */
export type RuntimeMembers = Omit<Sdk, ForwardedMember>;

/** A member's calls as a union of `[method, function]`, such as `['store.list', () => …]`. */
type CallsOf<Method extends string, Member> = Member extends AsyncFunction
  ? [Method, Member]
  : { [Name in keyof Member & string]: [`${Method}.${Name}`, Member[Name]] }[keyof Member & string];

type ForwardedCall = { [Name in ForwardedMember]: CallsOf<Name, Sdk[Name]> }[ForwardedMember];

type Calls = { [Call in ForwardedCall as Call[0]]: Call[1] } & WrappedCalls;

/** What the host answers to each call, by its method name, such as `leaderboards.submit`. */
export type CallResults = { [Method in keyof Calls]: Awaited<ReturnType<Calls[Method]>> };
