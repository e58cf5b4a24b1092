import { randomUUID } from 'node:crypto';
import { Pool } from 'undici';

export const PLAY_SECONDS = 300;
const HEARTBEAT_SECONDS = 15;
const LEVEL_SECONDS = 30;
const ERROR = { kind: 'uncaught_error', message: 'TypeError: tilt is null', line: 9, column: 5 };

/** Players reach the API as through a proxy, which shares its connections among them. */
const pools = new WeakMap();
function poolOf(crowd) {
  if (!pools.has(crowd)) pools.set(crowd, new Pool(crowd.site.url, { connections: 256 }));
  return pools.get(crowd);
}

/** Sends what the play page's script sends. Each player has an address of their own. */
export class SimulatedPlayer {
  timers = [];
  writer = randomUUID();
  sequence = 0;
  takenSequence = 0;

  constructor(crowd, number, session) {
    this.crowd = crowd;
    this.isGuest = !session;
    this.errors = number % 10 === 0 ? [ERROR] : [];
    this.headers = {
      'x-forwarded-for': `10.${number >> 16}.${(number >> 8) & 255}.${number & 255}`,
      ...(session && { cookie: `miradock=${session}` }),
    };
  }

  /** The page view. The site's scripts and styles are left to the browser's cache or a CDN. */
  open() {
    return this.orCountError(async () => {
      const page = await this.send(new URL(this.crowd.playUrl).pathname, { accept: 'text/html' });
      const config = JSON.parse(/data-config="([^"]*)"/.exec(page)[1].replaceAll('&quot;', '"'));
      if (config.player.isGuest !== this.isGuest) throw new Error('The session was not accepted');
      this.ticket = config.ticket;
      if (!this.isGuest)
        this.base = (await this.call('saves/open', { writer: this.writer, base: null })).revision;
      await Promise.all([
        this.send(config.documentPath, { 'sec-fetch-dest': 'iframe', 'accept-encoding': 'br' }),
        this.call('start', { guestId: randomUUID(), device: 'phone' }),
        this.call('boards/panel', {}),
      ]);
      this.startedAt = performance.now();
    });
  }

  /** Settles when the play is over, and never if it is stopped. */
  play(seconds) {
    this.every(HEARTBEAT_SECONDS, () => this.heartbeat());
    this.every(60, () => this.score());
    // A guest's save stays in the browser.
    if (!this.isGuest) this.every(60, () => this.save());
    return new Promise((resolve) => {
      this.after(seconds, () => {
        this.stop();
        resolve();
        return this.heartbeat();
      });
    });
  }

  stop() {
    for (const timer of this.timers) clearTimeout(timer);
    this.timers = [];
    this.isStopped = true;
  }

  /** Like the page, it sends all that it has observed whenever some of that is new. */
  async heartbeat() {
    const seconds = (performance.now() - this.startedAt) / 1000;
    const sequence = 1 + Math.floor(seconds / LEVEL_SECONDS);
    const steps = Array.from({ length: sequence }, (_, level) => [`level ${level}`, 40 * level]);
    const { errors } = this;
    const observed = { sequence, loadMs: 1200, hadInput: true, fps: 60, errors, steps };
    const { tookObserved } = await this.call('time', {
      seconds,
      ...(sequence > this.takenSequence && { observed }),
    });
    if (tookObserved) this.takenSequence = sequence;
  }

  /** After a new best, the page reads its leaderboard again. */
  async score() {
    const score = Math.floor(Math.random() * 1e6);
    const { isNewBest } = await this.call('boards/submit', { boardId: 'best', score });
    if (isNewBest) this.after(1, () => this.call('boards/panel', { boardId: 'best' }));
  }

  async save() {
    const { outcome, revision } = await this.call('saves/commit', {
      writer: this.writer,
      base: this.base,
      sequence: ++this.sequence,
      changes: JSON.stringify([['progress', randomUUID().repeat(10)]]),
      played: true,
    });
    if (outcome !== 'saved') throw new Error(`A save was ${outcome}`);
    this.base = revision;
  }

  /** It does not wait for answers, so a slow server gets no less load. */
  every(seconds, work, first = Math.random() * seconds) {
    this.after(first, () => {
      this.every(seconds, work, seconds);
      return work();
    });
  }

  after(seconds, work) {
    if (!this.isStopped)
      this.timers.push(setTimeout(() => this.orCountError(work), seconds * 1000));
  }

  async orCountError(work) {
    try {
      await work();
    } catch (error) {
      this.crowd.errors.push(error.message);
    }
  }

  async call(path, body) {
    const headers = {
      'content-type': 'application/json',
      'sec-fetch-site': 'same-origin',
      'x-play-ticket': this.ticket,
    };
    return JSON.parse(await this.send(`/api/play/${path}`, headers, JSON.stringify(body)));
  }

  async send(path, headers, body) {
    const sentAt = performance.now();
    const answer = await poolOf(this.crowd).request({
      path,
      method: body ? 'POST' : 'GET',
      headers: { ...this.headers, ...headers },
      body,
    });
    const text = await answer.body.text();
    this.crowd.times.push(performance.now() - sentAt);
    if (answer.statusCode !== 200) throw new Error(`${path} gave ${answer.statusCode}`);
    return text;
  }
}
