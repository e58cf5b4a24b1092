import { wrap, wrapProperty } from '../../runtime/patch.js';
import { clearRealTimeout, realTimeout } from '../natives.js';

/** Work that takes longer no longer holds the clock up. */
const MAX_WAIT_MS = 3000;

/** Methods whose promises take real time. */
const slowMethods = (): [owner: object, names: string][] => [
  [window, 'fetch createImageBitmap'],
  [Response.prototype, 'arrayBuffer blob bytes json text'],
  [Blob.prototype, 'arrayBuffer bytes text'],
  [ReadableStreamDefaultReader.prototype, 'read'],
  [WebAssembly, 'compile compileStreaming instantiate instantiateStreaming'],
  [BaseAudioContext.prototype, 'decodeAudioData'],
  [HTMLImageElement.prototype, 'decode'],
  [FontFace.prototype, 'load'],
  [FontFaceSet.prototype, 'load'],
  [SubtleCrypto.prototype, 'digest'],
];

/** Knows when the Game is waiting for the browser to load, decode or store something. */
export class PendingWork {
  private count = 0;
  private onDone: (() => void) | undefined;

  constructor() {
    for (const [owner, names] of slowMethods())
      for (const name of names.split(' '))
        wrap(owner, name as never, (call, args) =>
          // A promise of its own, so that a failure which the Game ignores is still reported.
          (call(...args) as Promise<unknown>).finally(this.begin()),
        );
    wrap(XMLHttpRequest.prototype, 'send', (call, args, request) => {
      call(...args);
      if (request.readyState !== request.DONE) this.untilEvent(request, 'loadend');
    });
    wrapProperty(HTMLImageElement.prototype, 'src', {
      set: (url, image) => {
        if (image.loading !== 'lazy') this.untilEvent(image, 'load', 'error');
        return url;
      },
    });
    wrap(IDBDatabase.prototype, 'transaction', (call, args) =>
      this.untilEvent(call(...args) as IDBTransaction, 'complete', 'abort'),
    );
    for (const name of ['open', 'deleteDatabase'] as const)
      wrap(IDBFactory.prototype, name, (call, args) =>
        this.untilEvent(call(...args) as IDBRequest, 'success', 'error', 'blocked'),
      );
  }

  get isBusy(): boolean {
    return this.count > 0;
  }

  done(): Promise<void> {
    return new Promise((resolve) => (this.onDone = resolve));
  }

  /** Gives the function that marks the work's end. */
  private begin(): () => void {
    let isOver = false;
    const end = () => {
      if (isOver) return;
      isOver = true;
      clearRealTimeout(timer);
      if (--this.count === 0) this.onDone?.();
    };
    const timer = realTimeout(end, MAX_WAIT_MS);
    this.count++;
    return end;
  }

  private untilEvent<Target extends EventTarget>(target: Target, ...types: string[]): Target {
    const end = this.begin();
    for (const type of types) target.addEventListener(type, end, { once: true });
    return target;
  }
}
