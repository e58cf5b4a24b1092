import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { Browser, BrowserContext, CDPSession, Page } from 'playwright-core';
import type {
  Job,
  Layout,
  PageMessage,
  PlaytestPage,
  PlaytestPageData,
  Progress,
  WorldCalls,
  WorldReply,
} from '../../../../browser/playtest-protocol.js';
import { packageFile } from '../../../../platform/package.js';
import type { PlayerPlan } from '../../playtest-task.js';
import { ORIGIN } from './addresses.js';
import { GameRequests } from './game-requests.js';
import { interceptRequests } from './intercept-requests.js';
import type { DriverTask, GameRequest, GameResponse } from './messages.js';
import { Observer } from './observer.js';
import * as answers from './probe-answers.js';
import { refusalOf } from './world/refusal.js';

const probe = readFileSync(packageFile('dist/browser/playtest-probe.js'), 'utf8');

/** After this long the playtest goes on anyway, even if the Game's libraries are still loading. */
const MAX_LOAD_MS = 6000;
/** A navigation that has led to no new frame by then has come to nothing. */
const MAX_RESTART_MS = 1500;
/** The shorter side of a tablet's screen is at least this, in CSS pixels. */
const TABLET_SIDE = 600;

/** Engines choose their touch controls and their layout by it. Only a phone's says "Mobile". */
function androidUserAgent(browser: Browser, { width, height }: PlayerPlan['viewport']): string {
  const chrome = `Chrome/${parseInt(browser.version())}.0.0.0`;
  const mobile = Math.min(width, height) < TABLET_SIDE ? 'Mobile ' : '';
  return `Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) ${chrome} ${mobile}Safari/537.36`;
}

export interface Surroundings {
  cdnHosts: string[];
  askWorker: (request: GameRequest) => Promise<GameResponse>;
}

/** One player's browser context, with the playtest page and the Game's frame in it. */
export class Tab {
  readonly observer: Observer;
  private world: WorldCalls | undefined;
  private readonly changes = new EventEmitter();
  private pageContextId: number | undefined;
  private gameContextId: number | undefined;
  private isLoading = true;
  private hasRestarted = false;
  /** What the probe said as the Game began to leave its page. */
  private lastProgress: Progress | undefined;

  private constructor(
    readonly context: BrowserContext,
    readonly page: Page,
    readonly cdp: CDPSession,
    readonly requests: GameRequests,
    private readonly task: DriverTask,
  ) {
    const observer = (this.observer = new Observer(cdp, task));
    requests.onRefused = observer.recordRefusedFile.bind(observer);
    requests.onServed = observer.recordArrival.bind(observer);
    page.on('dialog', (dialog) => {
      observer.log(dialog.type(), dialog.message());
      dialog.accept(dialog.defaultValue()).catch(() => undefined);
    });
    cdp.on('Runtime.bindingCalled', ({ executionContextId, payload }) => {
      // The page speaks first, since it makes the Game's frame only after the driver's answer.
      this.pageContextId ??= executionContextId;
      if (executionContextId === this.pageContextId)
        this.hearPage(JSON.parse(payload) as PageMessage);
      else this.hearProbe(executionContextId, payload);
    });
  }

  static async open(
    browser: Browser,
    task: DriverTask,
    { viewport: { touch: hasTouch = false, ...viewport } }: PlayerPlan,
    data: PlaytestPageData,
    { cdnHosts, askWorker }: Surroundings,
  ): Promise<Tab> {
    const context = await browser.newContext({
      viewport,
      hasTouch,
      userAgent: hasTouch ? androidUserAgent(browser, viewport) : undefined,
      timezoneId: 'UTC',
      serviceWorkers: 'block',
      acceptDownloads: false,
    });
    const requests = new GameRequests(askWorker);
    await interceptRequests(context, data, cdnHosts, requests);
    const page = await context.newPage();
    const cdp = await context.newCDPSession(page);
    const tab = new Tab(context, page, cdp, requests, task);
    await Promise.all([
      ...(['Page', 'Runtime', 'Log', 'Audits', 'Debugger'] as const).map((domain) =>
        cdp.send(`${domain}.enable`),
      ),
      cdp.send('Runtime.addBinding', { name: 'playtestBinding' }),
      cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: probe }),
      task.hasFiles && cdp.send('Network.enable', { maxTotalBufferSize: 0 }),
    ]);
    return tab;
  }

  /** Whether something may be under way that the fast clock cannot wait for, such as `import()`. */
  get hasRealTimeWork(): boolean {
    return this.requests.isLoading || this.page.workers().length > 0;
  }

  async load(world: WorldCalls): Promise<void> {
    this.world = world;
    await this.page.goto(ORIGIN, { waitUntil: 'commit' });
    await this.untilLoaded();
  }

  async reload(): Promise<void> {
    this.isLoading = true;
    await this.callPage('reload');
    await this.untilLoaded();
  }

  async callPage<Method extends keyof PlaytestPage>(
    method: Method,
    ...args: Parameters<PlaytestPage[Method]>
  ): Promise<ReturnType<PlaytestPage[Method]> | undefined> {
    const expression = `playtestPage.${method}(...JSON.parse(${JSON.stringify(JSON.stringify(args))}))`;
    return (await this.evaluate(expression, this.pageContextId)) as ReturnType<
      PlaytestPage[Method]
    >;
  }

  /** Undefined if the Game's page gave no answer, and did not say that it was leaving. */
  async run(ms: number, maxRealMs: number, job: Job | null): Promise<Progress | undefined> {
    await this.untilLoaded();
    if (this.hasRestarted) this.lastProgress = undefined;
    this.hasRestarted = false;
    const answer = await this.callProbe(`run(${ms}, ${maxRealMs}, ${JSON.stringify(job)})`);
    const progress = answers.progress.safeParse(answer).data ?? this.lastProgress;
    this.lastProgress = undefined;
    return progress;
  }

  /** After a run in which the Game began to leave its page. */
  async untilBack(): Promise<void> {
    if (!this.hasRestarted) await this.waitFor('start', MAX_RESTART_MS);
    await this.untilLoaded();
  }

  async layout(): Promise<Layout | undefined> {
    return answers.layout.safeParse(await this.callProbe('layout()')).data;
  }

  async flushInput(): Promise<void> {
    await this.callProbe('flushInput()');
  }

  async capture(): Promise<Buffer> {
    const { data } = await this.cdp.send('Page.captureScreenshot', { format: 'jpeg', quality: 75 });
    return Buffer.from(data, 'base64');
  }

  private async untilLoaded(): Promise<void> {
    const { hasFiles, maxFilesMs } = this.task;
    if (this.isLoading)
      await this.waitFor('loaded', Math.max(MAX_LOAD_MS, hasFiles ? maxFilesMs : 0));
    this.isLoading = false;
  }

  private async waitFor(change: 'start' | 'loaded', ms: number): Promise<void> {
    await once(this.changes, change, { signal: AbortSignal.timeout(ms) }).catch(() => undefined);
  }

  private async callProbe(call: string): Promise<unknown> {
    return this.gameContextId && (await this.evaluate(`__playtest.${call}`, this.gameContextId));
  }

  /** It fails only if the document has gone, or the Game has broken the probe. Both give undefined. */
  private async evaluate(expression: string, contextId: number | undefined): Promise<unknown> {
    const answer = await this.cdp
      .send('Runtime.evaluate', { expression, contextId, awaitPromise: true, returnByValue: true })
      .catch(() => undefined);
    return answer?.result.value;
  }

  private hearPage(message: PageMessage): void {
    if (message.type === 'call') {
      this.observer.recordCall(message.call);
    } else if (message.type === 'loaded') {
      this.observer.ready();
      this.isLoading = false;
      this.changes.emit('loaded');
    } else {
      if (message.method === 'start') {
        this.observer.start();
        this.isLoading = this.hasRestarted = true;
        this.gameContextId = undefined;
        this.changes.emit('start');
      }
      void this.replyTo(message).then((reply) => this.callPage('reply', message.id, reply));
    }
  }

  private async replyTo({
    method,
    args,
  }: Extract<PageMessage, { type: 'ask' }>): Promise<WorldReply> {
    try {
      return { value: await (this.world?.[method] as (...args: unknown[]) => unknown)(...args) };
    } catch (error) {
      return { refusal: refusalOf(error) };
    }
  }

  private hearProbe(contextId: number, payload: string): void {
    const { data: message } = answers.probeMessage.safeParse(answers.fromJson(payload));
    if (message?.type === 'started') this.gameContextId ??= contextId;
    else if (message?.type === 'leaving') this.lastProgress = message.progress;
    else if (message) this.observer.recordProbe(message);
  }
}
