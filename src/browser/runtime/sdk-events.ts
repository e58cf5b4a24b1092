import { SdkError } from '../sdk-error.js';
import type { HostLink } from './host-link.js';

type EventName = keyof MiraDock.Events;
type Listener = (...args: unknown[]) => void;

const EVENT_NAMES: readonly string[] = ['pause', 'resume', 'mute'] satisfies EventName[];

/** Turns the host's state into events. An EventTarget keeps one listener's error from the rest. */
export class SdkEvents {
  private readonly target = new EventTarget();
  private paused = false;

  constructor(
    private readonly host: HostLink,
    private muted: boolean,
  ) {
    host.on('paused', ({ paused }) => {
      if (paused === this.paused) return;
      this.paused = paused;
      this.emit(paused ? 'pause' : 'resume');
    });
    host.on('muted', ({ muted }) => {
      if (muted === this.muted) return;
      this.muted = muted;
      this.emit('mute', muted);
    });
  }

  on(event: string, listener: unknown): () => void {
    if (!EVENT_NAMES.includes(event) || typeof listener !== 'function') {
      const message = `MiraDock.on takes an event (${EVENT_NAMES.join(', ')}) and a function.`;
      throw new SdkError('invalid_argument', message);
    }
    const notify = listener as Listener;
    const subscription = new AbortController();
    const { signal } = subscription;
    const relay = (fired: Event) => {
      notify(...(fired as CustomEvent<unknown[]>).detail);
    };
    this.target.addEventListener(event, relay, { signal });
    this.host.send({ type: 'listening', event });

    // A Game that loads slowly must still learn of what happened before it listened.
    const missed = () => (event === 'pause' && this.paused) || (event === 'mute' && this.muted);
    queueMicrotask(() => {
      if (missed() && !signal.aborted) notify(...(event === 'mute' ? [true] : []));
    });
    return () => {
      subscription.abort();
    };
  }

  private emit<Name extends EventName>(event: Name, ...detail: Parameters<MiraDock.Events[Name]>) {
    this.target.dispatchEvent(new CustomEvent(event, { detail }));
  }
}
