import type { MatchSnapshot, MatchWish, MoveRequest } from '../../match-protocol.js';
import type { PlayConfig } from '../../play-config.js';
import type { WatchedMatch } from '../../player-api.js';
import { SdkError } from '../../sdk-error.js';
import { InviteLink } from '../invite-link.js';
import { ServerError } from '../server.js';
import type { Server } from '../server.js';
import { matchHandlers } from './match-handlers.js';
import type { MatchWatch } from './match-watch.js';
import { embedSecret, maySwitchVersion, tabId } from './tab-memory.js';

const TIMEOUT_MS = 10_000;
/** A move is sent again after each of these waits. Its key makes it count once. */
const RETRY_MS = [300, 1000, 3000];

export interface MatchListener {
  changed(match: MatchSnapshot): void;
  /** Its scores are on their boards by now. */
  ended(match: MatchSnapshot): void;
  /** The keys that a match gave this player, whether it has just ended or was opened afterwards. */
  granted(keys: string[]): void;
  /** The page is about to load again. */
  leaving(): Promise<unknown>;
}

/** Follows the page's current match. */
export class Matches {
  readonly handlers = matchHandlers({
    enter: (wish) => this.inOrder(() => this.enter(wish)),
    open: (matchId) => this.inOrder(async () => this.follow(await this.fetch(matchId))),
    move: (move) => this.move(move),
    resign: async (matchId) =>
      this.take(await this.server.call('matches/resign', { matchId, ...this.tab }, TIMEOUT_MS)),
    mine: async () => (await this.server.call('matches/mine', this.tab, TIMEOUT_MS)).matches,
  });

  /** The version that the Game's frame runs. */
  versionId: string;
  private readonly inviteLink: InviteLink;
  private readonly tab: { tab?: string };
  private current: MatchSnapshot | undefined;
  private watch: MatchWatch | undefined;
  private entering: Promise<unknown> = Promise.resolve();
  private refreshing: 'no' | 'once' | 'again' = 'no';

  constructor(
    private readonly config: PlayConfig,
    private readonly server: Server,
    private readonly listener: MatchListener,
  ) {
    this.versionId = config.versionId;
    this.inviteLink = new InviteLink(config.title, 'match');
    this.tab = config.preview ? { tab: tabId() } : config.isEmbedded ? { tab: embedSecret() } : {};
  }

  /** Then a new version is of no use to the player yet. */
  get isInMatch(): boolean {
    return this.inviteLink.code !== null && !this.current?.result;
  }

  /** While the link names a match, the page loads in that match's version. */
  dropFinished(): void {
    if (this.current?.result) this.inviteLink.setCode(null);
  }

  /** A guest's first call brings their cookie, which the second must have. */
  private inOrder(work: () => Promise<MatchSnapshot>): Promise<MatchSnapshot> {
    const done = this.entering.then(work);
    this.entering = done.catch(() => undefined);
    return done;
  }

  private async enter(wish: MatchWish): Promise<MatchSnapshot> {
    const invitation = wish.how === 'join' && wish.code === undefined ? this.inviteLink.code : null;
    if (wish.how === 'join' && !(wish.code ?? invitation ?? this.config.preview))
      throw new SdkError('not_found', 'This page was not opened from a match.');
    try {
      const request = { ...wish, code: invitation ?? wish.code, ...this.tab };
      return await this.follow(await this.server.call('matches/enter', request, TIMEOUT_MS));
    } catch (error) {
      if (invitation && error instanceof ServerError) {
        if (error.code === 'not_found') this.inviteLink.explainEnded();
        if (error.sdkCode === 'room_full') this.inviteLink.explainFull();
      }
      throw error;
    }
  }

  private async follow({ match, watchKey }: WatchedMatch): Promise<MatchSnapshot> {
    this.inviteLink.setCode(match.code);
    if (match.versionId !== this.versionId) return this.switchVersion();
    // Loaded on demand, because most Games have no matches.
    const { MatchWatch } = await import('./match-watch.js');
    this.watch?.close();
    this.watch = undefined;
    if (match.status !== 'over')
      this.watch = new MatchWatch(match, watchKey, () => void this.refresh());
    this.show(match);
    return match;
  }

  /** A match keeps the page that it began with. The link now names it, so the server gives that page. */
  private async switchVersion(): Promise<never> {
    if (!maySwitchVersion())
      throw new SdkError(
        'unavailable',
        'That match is of another version. Open one match at a time.',
      );
    await this.listener.leaving();
    location.reload();
    return new Promise(() => undefined);
  }

  private async move(move: MoveRequest, waits = RETRY_MS): Promise<MatchSnapshot> {
    try {
      return this.take(
        await this.server.call('matches/move', { ...move, ...this.tab }, TIMEOUT_MS),
      );
    } catch (error) {
      const [wait, ...later] = waits;
      const mayPass =
        error instanceof ServerError && error.isRetryable && (error.retryAfterSeconds ?? 0) <= 2;
      if (!mayPass || wait === undefined) {
        // The page may be behind, and that may be why.
        void this.refresh();
        throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, wait));
      return this.move(move, later);
    }
  }

  /** One request at a time. A change during it is fetched afterwards. */
  private async refresh(): Promise<void> {
    const isBusy = this.refreshing !== 'no';
    this.refreshing = isBusy ? 'again' : 'once';
    if (isBusy) return;
    const { current } = this;
    try {
      const answer = current && (await this.fetch(current.id));
      if (answer) this.take(answer.match, answer.watchKey);
    } catch (error) {
      const isFinal = error instanceof ServerError && !error.isRetryable;
      if (isFinal && current === this.current) {
        this.watch?.close();
        if (!current?.result) this.inviteLink.explainLost(error.messageForPeople);
      }
    }
    const isBehind = (this.refreshing as string) === 'again';
    this.refreshing = 'no';
    if (isBehind) await this.refresh();
  }

  private fetch(matchId: string): Promise<WatchedMatch> {
    return this.server.call('matches/open', { matchId, ...this.tab }, TIMEOUT_MS);
  }

  private take(match: MatchSnapshot, watchKey?: string): MatchSnapshot {
    const { current } = this;
    if (match.id !== current?.id || match.revision < current.revision) return match;
    this.watch?.note(match, watchKey);
    if (match.revision === current.revision) return match;
    this.show(match);
    this.listener.changed(match);
    if (match.result && !current.result) this.listener.ended(match);
    // Otherwise a reload would take a seat in it again.
    if (match.result?.reason === 'cancelled') this.inviteLink.setCode(null);
    return match;
  }

  private show(match: MatchSnapshot): void {
    this.current = match;
    if (!match.isPractice && match.result?.achievements)
      this.listener.granted(match.result.achievements);
    if (match.status === 'waiting') this.inviteLink.show(match.code);
    else this.inviteLink.hide();
    const title = document.title.replace(/^Your turn · /, '');
    document.title = match.isMyTurn && match.seats > 1 ? `Your turn · ${title}` : title;
  }
}
