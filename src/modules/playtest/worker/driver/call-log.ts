import type { SdkCallLog } from '../../../../browser/playtest-protocol.js';
import { BoundedLog } from './bounded-log.js';

/** A Game sends these many times a second. */
const ROOM_TRAFFIC = ['room.send', 'room.setState'];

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
    this.add(call, error !== undefined, `${this.runs} ${isTraffic ? `${method} ${error}` : text}`);
  }
}
