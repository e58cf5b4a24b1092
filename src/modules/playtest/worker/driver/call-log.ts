import type { SdkCallLog } from '../../../../browser/playtest-protocol.js';
import { BoundedLog } from './bounded-log.js';

/** A Game sends these many times a second. */
const ROOM_TRAFFIC = ['room.send', 'room.setState'];

/**
 * Errors that a correct Game also gets and handles. A guest causes `cancelled`, and a `disconnect`
 * step `unavailable`. A fault in the rules is a problem of its own.
 */
const EXPECTED = /^(none_left|cancelled|unavailable|move_refused|rules_failed)/;

export const isFault = ({ method, error }: SdkCallLog) =>
  !!error && !EXPECTED.test(error) && !(method.endsWith('.join') && error.startsWith('not_found'));

/** SDK calls in their order. A call that repeats at once is counted, and not listed again. */
export class CallLog extends BoundedLog<SdkCallLog> {
  private lastCall = '';
  private runs = 0;

  record(call: SdkCallLog): void {
    const { method, error } = call;
    const isTraffic = ROOM_TRAFFIC.includes(method);
    const text = JSON.stringify(call);
    if (!isTraffic && text !== this.lastCall) this.runs++;
    this.lastCall = text;
    // Between two other calls, the room's traffic is one entry a method, with the latest arguments.
    this.add(call, isFault(call), `${this.runs} ${isTraffic ? `${method} ${error}` : text}`);
  }
}
