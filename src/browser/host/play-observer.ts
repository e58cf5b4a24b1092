import type { GameMessage, HostMessage } from '../messages.js';
import type { Device, ObservedPlay, PlayError } from '../observed-play.js';
import type { HandlersFor } from './calls.js';
import type { Pause } from './pause.js';
import { stepOf } from './tracked-step.js';

const MAX_ERRORS = 10;
/** Failed requests come in bursts as a Game loads, and must leave room for what goes wrong later. */
const MAX_FAILED_REQUESTS = 5;
const MAX_STEPS = 50;
const MAX_TEXT_LENGTH = 200;
/** The shorter side of a tablet's screen is at least this, in CSS pixels. */
const TABLET_SIDE = 600;
/** The other codes come from the player or the network, and a correct Game gets them too. */
const FAULTS = ['invalid_argument', 'not_found', 'needs_gesture', 'rate_limited', 'quota_exceeded'];

const isFailedRequest = ({ kind }: PlayError) => ['missing_file', 'blocked_request'].includes(kind);

export function deviceOf(): Device {
  if (!matchMedia('(pointer: coarse)').matches) return 'desktop';
  return Math.min(screen.width, screen.height) < TABLET_SIDE ? 'phone' : 'tablet';
}

/** Gathers what the Game's insights need to know of this play. The heartbeat sends it. */
export class PlayObserver {
  readonly handlers: HandlersFor<'track'> = {
    track: (args) => {
      this.track(...stepOf(args));
    },
  };

  private readonly errors = new Map<string, PlayError>();
  private readonly steps = new Map<string, number | null>();
  private readonly frameRates = { sum: 0, count: 0 };
  private load = { ms: undefined as number | undefined, bytes: 0, isOver: false };
  private hadInput = false;
  private isStopped = false;
  private last = { json: '', sequence: 0 };

  constructor(
    private readonly pause: Pause,
    /** When the player asked for the Game, by `performance.now()`. */
    private readonly startedAt = 0,
  ) {}

  get observed(): ObservedPlay {
    const { sum, count } = this.frameRates;
    const seen = {
      loadMs: this.load.ms,
      hadInput: this.hadInput,
      // Rounded, so that it seldom changes.
      fps: count > 0 ? 5 * Math.round(sum / count / 5) : undefined,
      errors: [...this.errors.values()],
      steps: [...this.steps],
    };
    const json = JSON.stringify(seen);
    if (json !== this.last.json) this.last = { json, sequence: this.last.sequence + 1 };
    return { sequence: this.last.sequence, ...seen };
  }

  /** The Game has reloaded into another version, whose errors and steps are not this play's. */
  stop(): void {
    this.isStopped = true;
  }

  /** Loading ends with `MiraDock.ready()`, or else with the last of the page and its first files. */
  noteLoading(sign: 'page' | 'file' | 'ready'): void {
    const { load } = this;
    if (load.isOver || (sign === 'file' && load.ms === undefined)) return;
    load.ms = Math.round(performance.now() - this.startedAt);
    load.isOver = sign === 'ready';
  }

  receive(message: GameMessage): void {
    if (message.type === 'play-error') {
      this.addError(message.error);
    } else if (message.type === 'input') {
      this.hadInput = true;
      // A Game that is being played has loaded, whatever it says later.
      this.load.isOver ||= this.load.ms !== undefined;
    } else if (message.type === 'frame-rate' && !this.pause.isPaused) {
      this.frameRates.sum += message.fps;
      this.frameRates.count++;
    } else if (message.type === 'progress') {
      if (message.isLoading && message.bytes > this.load.bytes) this.noteLoading('file');
      this.load.bytes = message.bytes;
    }
  }

  /** The Game's reloads are no part of its time to load. */
  noteReload(): void {
    this.load.isOver ||= this.load.ms !== undefined;
  }

  noteAnswer(
    { method, args: [first] }: { method: string; args: unknown[] },
    answer: HostMessage,
  ): void {
    if (answer.type !== 'failure' || !FAULTS.includes(answer.code)) return;
    // A Game calls `join()` to learn whether it was opened from an invitation.
    if (method.endsWith('.join')) return;
    const isNamed =
      /^(achievements|leaderboards|store)\./.test(method) && typeof first === 'string';
    const call = `${method}(${isNamed ? JSON.stringify(first.slice(0, 64)) : ''})`;
    this.addError({
      kind: 'sdk_call_failed',
      message: `${call} failed with ${answer.code}: ${answer.message}`,
    });
  }

  private addError({ kind, message, file, line, column }: PlayError): void {
    const error = {
      kind,
      message: message.slice(0, MAX_TEXT_LENGTH),
      file: file?.slice(0, MAX_TEXT_LENGTH),
      line,
      column,
    };
    // An error on each frame may have another number in it each time.
    const words = error.message.replace(/\d+/g, '');
    const key =
      kind === 'uncaught_error' ? (line ? [error.file, line, column].join() : words) : kind + words;
    if (this.isStopped || this.errors.has(key) || this.errors.size >= MAX_ERRORS) return;
    const failedRequests = [...this.errors.values()].filter(isFailedRequest).length;
    if (!isFailedRequest(error) || failedRequests < MAX_FAILED_REQUESTS)
      this.errors.set(key, error);
  }

  private track(name: string, value: number | null): void {
    const { steps } = this;
    if (this.isStopped || (!steps.has(name) && steps.size >= MAX_STEPS)) return;
    const highest = steps.get(name) ?? value;
    steps.set(name, highest === null ? null : Math.max(highest, value ?? highest));
  }
}
