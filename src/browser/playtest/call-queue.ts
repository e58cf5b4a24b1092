import { answerCall } from '../host/calls.js';
import type { CallHandlers } from '../host/calls.js';
import type { GameFrame } from '../host/game-frame.js';
import type { MatchSnapshot } from '../match-protocol.js';
import type { GameMessage, HostMessage } from '../messages.js';
import type { SyncMethod } from '../playtest-protocol.js';
import type { RoomSnapshot } from '../room-protocol.js';
import type { DriverLink } from './driver-link.js';
import { jsonOf } from './plain-value.js';

type Call = Extract<GameMessage, { type: 'call' }>;

const SYNC: SyncMethod = 'playtest.sync';
const NEEDS_SERVER = /^(leaderboards|store|rooms|matches|match)\.|^achievements\.list/;
const MAX_ARGUMENTS_LENGTH = 100;
const MAX_RESULT_LENGTH = 160;

/** The runtime turns a snapshot into the room or the match that the Game gets. */
function resultOf(method: string, value: unknown): unknown {
  if (/^match(es)?\.(?!mine)/.test(method)) {
    const { me, status, turn } = value as MatchSnapshot;
    return { me, status, turn };
  }
  if (!method.startsWith('rooms.')) return value;
  const { me, roster } = value as RoomSnapshot;
  return { me, hostId: roster.hostId };
}

/** Leaves out what the runtime adds. */
function argumentsOf(method: string, args: unknown[]): unknown[] {
  if (method.startsWith('match.')) return args.slice(1, 3);
  return method === 'snapshot' ? [] : args;
}

/** Answers SDK calls one at a time, so that each run has them in the same order, and logs them. */
export class CallQueue {
  isOffline = false;
  private last = Promise.resolve();

  constructor(
    private readonly handlers: CallHandlers,
    private readonly driver: DriverLink,
  ) {}

  add(call: Call, from: GameFrame): void {
    this.last = this.last.then(async () => {
      from.send(await this.answer(call));
    });
  }

  private async answer(call: Call): Promise<HostMessage> {
    const { id, method, args } = call;
    if (method === SYNC) return { type: 'result', id, value: null };
    const answer: HostMessage =
      this.isOffline && NEEDS_SERVER.test(method)
        ? { type: 'failure', id, code: 'unavailable', message: 'The player is offline.' }
        : await answerCall(this.handlers, call);
    const shown = argumentsOf(method, args).filter((arg) => arg !== undefined);
    const value = answer.type === 'result' ? resultOf(method, answer.value) : undefined;
    this.driver.send({
      type: 'call',
      call: {
        method: method.slice(0, MAX_ARGUMENTS_LENGTH),
        args: jsonOf(shown, MAX_ARGUMENTS_LENGTH).slice(1, -1),
        ...(value !== undefined && { result: jsonOf(value, MAX_RESULT_LENGTH) }),
        ...(answer.type === 'failure' && { error: `${answer.code}: ${answer.message}` }),
      },
    });
    return answer;
  }
}
