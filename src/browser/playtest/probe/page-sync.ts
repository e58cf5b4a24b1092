import type { GameMessage, HostMessage } from '../../messages.js';
import type { SyncMethod } from '../../playtest-protocol.js';

const SYNC: SyncMethod = 'playtest.sync';

/** Listens in on the runtime's channel to the page, to know when all that was sent has arrived. */
export class PageSync {
  hasOpenCalls = false;
  private post: ((message: GameMessage) => void) | undefined;
  private readonly waiting = new Map<number, () => void>();
  /** Counts down, so that no id is also the runtime's. */
  private lastId = 0;

  /** The next channel that is made after this call is the runtime's. */
  watchNextChannel(): void {
    const Channel = MessageChannel;
    window.MessageChannel = new Proxy(Channel, {
      construct: () => {
        window.MessageChannel = Channel;
        const channel = new Channel();
        this.watch(channel.port1);
        return channel;
      },
    });
  }

  /** The channel keeps its order, and the page answers calls in theirs. */
  sync(): Promise<void> {
    this.hasOpenCalls = false;
    return new Promise((resolve) => {
      this.waiting.set(--this.lastId, resolve);
      this.post?.({ type: 'call', id: this.lastId, method: SYNC, args: [] });
    });
  }

  private watch(port: MessagePort): void {
    const post = (this.post = port.postMessage.bind(port));
    port.postMessage = (message: GameMessage) => {
      post(message);
      if (message.type === 'call') this.hasOpenCalls = true;
    };
    port.addEventListener('message', ({ data }: MessageEvent<HostMessage>) => {
      if (data.type !== 'result') return;
      this.waiting.get(data.id)?.();
      this.waiting.delete(data.id);
    });
  }
}
