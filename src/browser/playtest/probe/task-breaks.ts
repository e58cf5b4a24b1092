import { wrap } from '../../runtime/patch.js';
import { realNow } from '../natives.js';

/** The page must go on answering, or it would count as frozen. */
const MAX_TASK_MS = 60;
/** Enough for a long chain of promises to come to its end. */
const MICROTASKS = 40;

/**
 * Decides when the fast clock hands control back to the browser. Chromium draws a canvas at the end
 * of each task, which costs more than most Games' own code. So many frames share one task.
 */
export class TaskBreaks {
  private readonly channel = new MessageChannel();
  private readonly post = this.channel.port2.postMessage.bind(this.channel.port2);
  private readonly waiting: (() => void)[] = [];
  private breakAt = 0;

  constructor() {
    this.channel.port1.onmessage = () => {
      this.breakAt = realNow() + MAX_TASK_MS;
      this.waiting.shift()?.();
    };
    // Libraries such as React queue their work as messages, which arrive only in a later task.
    wrap(MessagePort.prototype, 'postMessage', (call, args) => {
      this.breakAt = 0;
      return call(...args);
    });
  }

  /** The browser would hold a timer back by 4 ms, and does not hold a message back. */
  readonly next = () =>
    new Promise<void>((resolve) => {
      this.waiting.push(resolve);
      this.post(null);
    });

  async letOthersRun(): Promise<void> {
    for (let count = 0; count < MICROTASKS; count++) await Promise.resolve();
    if (realNow() >= this.breakAt) await this.next();
  }
}
