import type { CDPSession } from 'playwright-core';
import type { ProbeMessage, SdkCallLog } from '../../../../browser/playtest-protocol.js';
import { pathInGame } from './addresses.js';
import { BoundedLog } from './bounded-log.js';
import { CallLog } from './call-log.js';
import { noObservations } from './messages.js';
import type { DriverTask, Observations, Spot } from './messages.js';
import { cleanText, framesOf, spotOf } from './spots.js';
import type { StackFrame } from './spots.js';

const MAX_PER_KIND = 30;
const MAX_FEATURES = 8;

const ERROR_LEVELS = ['error', 'assert', 'browser'];
const REFUSED_FEATURE =
  /sandboxed|permissions policy|user gesture|user activation|not allowed in this document/i;

interface RemoteObject {
  value?: unknown;
  description?: string;
  preview?: { properties: { name: string; value?: string }[] };
  subtype?: string;
}

type EntryOf<Kind extends 'errors' | 'console' | 'blockedRequests'> = Omit<
  Observations[Kind][number],
  'count'
>;

function textOf({ value, description, preview, subtype }: RemoteObject): string {
  if (subtype === 'error') return description?.split('\n    at ')[0] ?? '';
  if (preview)
    return `{${preview.properties.map((one) => `${one.name}: ${one.value}`).join(', ')}}`;
  return description ?? String(value);
}

/** What one player's Game does, gathered from the browser's debugging protocol and the probe. */
export class Observer {
  /** All but the logs, which `observations` adds. */
  readonly seen = noObservations();
  private readonly logs = {
    errors: new BoundedLog<EntryOf<'errors'>>({ first: 25, last: 5, important: 0 }),
    console: new BoundedLog<EntryOf<'console'>>({ first: 10, last: 20, important: 20 }),
    blockedRequests: new BoundedLog<EntryOf<'blockedRequests'>>({
      first: 25,
      last: 5,
      important: 0,
    }),
    sdkCalls: new CallLog({ first: 15, last: 15, important: 20 }),
  };
  /** Where each file was first asked for. */
  private readonly askers = new Map<string, Spot>();
  private readonly arrivals: { at: number; bytes: number }[] = [];
  private startedAt: number | undefined;

  constructor(
    cdp: CDPSession,
    private readonly task: DriverTask,
  ) {
    const { errors, blockedRequests } = this.logs;
    cdp.on(
      'Runtime.exceptionThrown',
      ({ exceptionDetails: { text, exception, stackTrace, url = '', lineNumber } }) => {
        const spot = this.spotOf([...(stackTrace?.callFrames ?? []), { url, lineNumber }]);
        const message = cleanText(exception ? `${text} ${textOf(exception)}` : text);
        // A failed SDK call's error is created in the runtime, so its line is not in the Game's
        // code.
        errors.add({ message, ...(!message.includes('MiraDockError') && spot) });
      },
    );
    cdp.on('Runtime.consoleAPICalled', ({ type: level, args, stackTrace }) => {
      this.log(level, args.slice(0, 10).map(textOf).join(' '), this.spotOf(stackTrace?.callFrames));
    });
    cdp.on('Audits.issueAdded', ({ issue: { details } }) => {
      const { blockedURL: url, sourceCodeLocation: at } =
        details.contentSecurityPolicyIssueDetails ?? {};
      if (url) blockedRequests.add({ url: cleanText(url), ...this.spotOf(at && [at]) });
    });
    cdp.on('Network.requestWillBeSent', ({ request, initiator }) => {
      const path = pathInGame(request.url);
      if (path === undefined || this.askers.has(path)) return;
      const { stack, url = '', lineNumber = -1 } = initiator;
      const spot = this.spotOf(stack?.callFrames ?? [{ url, lineNumber }]);
      this.askers.set(path, spot);
      // This event can come after the answer.
      for (const refused of this.seen.refusedFiles)
        if (refused.path === cleanText(path)) Object.assign(refused, spot);
    });
    cdp.on('Log.entryAdded', ({ entry }) => {
      const { source, level, text, url = '', lineNumber = -1, stackTrace } = entry;
      const spot = this.spotOf([...(stackTrace?.callFrames ?? []), { url, lineNumber }]);
      if (source === 'network' && url) {
        // The worker's own refusals are recorded as they are made.
        if (pathInGame(url) === undefined)
          blockedRequests.add({ url: cleanText(`${url} (${text})`) });
      } else if (source === 'worker') {
        if (text.startsWith('Uncaught')) errors.add({ message: cleanText(text), ...spot });
        else this.log(level, text, spot);
      } else if (REFUSED_FEATURE.test(text) && !text.includes('AudioContext')) {
        this.refuseFeature(text, spot);
      } else if (level === 'error' && !text.includes('Content Security Policy'))
        this.log('browser', text);
    });
  }

  get observations(): Observations {
    const { errors, console, blockedRequests, sdkCalls } = this.logs;
    const dropped = Object.entries(this.logs).map(([kind, log]) => [kind, log.dropped] as const);
    return {
      ...this.seen,
      errors: errors.entries,
      console: console.entries,
      blockedRequests: blockedRequests.entries,
      sdkCalls: sdkCalls.entries,
      dropped: { ...Object.fromEntries(dropped), ...this.seen.dropped },
    };
  }

  spotOf(frames?: StackFrame[]): Spot {
    return spotOf(this.task, frames);
  }

  start(): void {
    this.startedAt ??= performance.now();
  }

  ready(): void {
    this.seen.readyMs ??= Math.round(performance.now() - (this.startedAt ?? 0));
  }

  log(level: string, text: string, spot?: Spot): void {
    this.logs.console.add({ level, text: cleanText(text), ...spot }, ERROR_LEVELS.includes(level));
  }

  recordCall({ method, args, result, error }: SdkCallLog): void {
    if (method === 'ready') this.ready();
    this.logs.sdkCalls.record({
      method: cleanText(method),
      args: cleanText(args),
      result: result && cleanText(result),
      error,
    });
  }

  recordRefusedFile(path: string, status: number): void {
    const { refusedFiles } = this.seen;
    if (
      refusedFiles.length < MAX_PER_KIND &&
      !refusedFiles.some((one) => one.path === cleanText(path))
    )
      refusedFiles.push({ path: cleanText(path), status, ...this.askers.get(path) });
  }

  recordArrival(bytes: number, at = Date.now()): void {
    if (this.seen.bytesToFirstPicture === undefined) this.arrivals.push({ at, bytes });
  }

  recordProbe(message: ProbeMessage): void {
    if (message.type === 'painted') {
      this.seen.bytesToFirstPicture ??= this.arrivals
        .filter(({ at }, index) => index === 0 || at <= message.at)
        .reduce((sum, { bytes }) => sum + bytes, 0);
    } else if (message.type === 'long-frame') {
      const { count, longestMs } = this.seen.longFrames;
      this.seen.longFrames = { count: count + 1, longestMs: Math.max(longestMs, message.ms) };
    } else if (message.type === 'refused') {
      this.refuseFeature(
        `${message.feature} not open to Games.`,
        this.spotOf(framesOf(message.stack)),
      );
    }
  }

  /** The probe and the browser may both report one call. */
  private refuseFeature(text: string, spot: Spot): void {
    const { refusedFeatures } = this.seen;
    const message = cleanText(text);
    const isKnown = refusedFeatures.some(
      (one) =>
        one.message === message ||
        (!!spot.line && one.line === spot.line && one.file === spot.file),
    );
    if (!isKnown && refusedFeatures.length < MAX_FEATURES)
      refusedFeatures.push({ message, ...spot });
  }
}
