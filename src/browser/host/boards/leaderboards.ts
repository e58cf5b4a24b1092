import { SEND_TIMEOUT_MS } from '../../outbox/courier.js';
import type { Outbox } from '../../outbox/outbox.js';
import type { PlayConfig } from '../../play-config.js';
import type { BoardPanel, Standings, Submission } from '../../player-api.js';
import { SdkError } from '../../sdk-error.js';
import type { HandlersFor } from '../calls.js';
import type { Server } from '../server.js';
import { waitAtMost } from '../with-timeout.js';

export type Ranked = Pick<Submission, 'rank' | 'recorded'> & { isNewBest?: boolean };

/** The SDK's leaderboard calls. Their arguments come from the Game. */
export class Leaderboards {
  readonly handlers: HandlersFor<'leaderboards'> = {
    'leaderboards.submit': (args) => this.submit(args),
    'leaderboards.top': (args) => this.top(args),
    'leaderboards.aroundMe': (args) => this.aroundMe(args),
  };

  onScore: (boardId: string) => void = () => undefined;
  onRank: (boardId: string, ranked: Ranked) => void = () => undefined;
  /** Resolves once the scores that waited from earlier visits have been tried, or that is slow. */
  private readonly ready: Promise<unknown>;
  private adoption: Promise<void> | undefined;

  constructor(
    private readonly config: PlayConfig,
    private readonly server: Server,
    private readonly outbox: Outbox,
  ) {
    this.ready = waitAtMost(
      Promise.allSettled([outbox.flush(), this.adoptFromSession()]),
      SEND_TIMEOUT_MS,
    );
    outbox.listen(({ delivered }) => {
      if (delivered?.kind === 'score' && delivered.gameId === config.gameId) {
        this.onScore(delivered.boardId);
      }
    });
  }

  /** Rejects if the server did not take the score. The outbox then sends it later, if it can. */
  private async submit([givenBoardId, givenScore]: unknown[]): Promise<Submission> {
    const [score, boardId] = [scoreOf(givenScore), boardIdOf(givenBoardId)];
    const { gameId, title, player } = this.config;
    const guestTicket = player.isGuest ? this.server.ticket : undefined;
    const item = this.outbox.add({ kind: 'score', gameId, title, boardId, score, guestTicket });
    const { best, isNewBest, rank, recorded } = await this.outbox.sendNow(item, async () => {
      await this.ready;
      if (player.isGuest) await (this.adoption ??= this.adoptGuestPlays().catch(() => undefined));
      return this.server.call('boards/submit', { boardId, score }, SEND_TIMEOUT_MS);
    });
    // The guest's better score is in the outbox already.
    if (!recorded && !isNewBest) this.outbox.remove(item);
    if (isNewBest) this.onScore(boardId);
    this.onRank(boardId, { rank, isNewBest, recorded });
    return { best, isNewBest, rank, recorded };
  }

  private async top([boardId, limit]: unknown[]): Promise<Standings> {
    await this.ready;
    return this.server.call('boards/top', { boardId: boardIdOf(boardId), limit: countOf(limit) });
  }

  private async aroundMe([boardId, range]: unknown[]): Promise<Standings> {
    await this.ready;
    return this.server.call('boards/around-me', {
      boardId: boardIdOf(boardId),
      range: countOf(range),
    });
  }

  /** For a score that a match's rules gave this player. */
  async noteVerified(boardId: string, score: number): Promise<void> {
    const { rank } = await this.server.call('boards/rank', { boardId, score }, SEND_TIMEOUT_MS);
    if (rank) this.onRank(boardId, { rank, recorded: !this.config.player.isGuest });
  }

  async panel(boardId?: string): Promise<BoardPanel> {
    await this.ready;
    return this.server.call('boards/panel', { boardId });
  }

  /** Moves a guest's scores from earlier visits to this play, so that `best` includes them. */
  private async adoptGuestPlays(): Promise<void> {
    const scores = () =>
      this.outbox.waiting(this.config.gameId).filter((item) => item.kind === 'score');
    for (const guestTicket of new Set(scores().map((item) => item.guestTicket))) {
      if (!guestTicket || guestTicket === this.server.ticket) continue;
      await this.server.call('boards/adopt', { guestTicket }, SEND_TIMEOUT_MS);
      for (const item of scores().filter((moved) => moved.guestTicket === guestTicket)) {
        this.outbox.update(item, { guestTicket: this.server.ticket });
      }
    }
  }

  /** Pages of version 0.1 kept a guest's ticket in sessionStorage, and one may still be open. */
  private async adoptFromSession(): Promise<void> {
    const { gameId, player, preview } = this.config;
    const key = `${gameId}/guest-ticket`;
    const guestTicket = sessionStorage.getItem(key);
    if (!guestTicket || player.isGuest || preview) return;
    await this.server.call('boards/adopt', { guestTicket }, SEND_TIMEOUT_MS);
    sessionStorage.removeItem(key);
  }
}

export function scoreOf(score: unknown): number {
  if (typeof score === 'number' && Number.isFinite(score)) return score;
  throw new SdkError('invalid_argument', 'A score must be a finite number.');
}

export function boardIdOf(boardId: unknown): string {
  if (typeof boardId === 'string') return boardId;
  throw new SdkError('invalid_argument', 'The first argument must be a boardId, as a string.');
}

export function countOf(count: unknown): number | undefined {
  if (count === undefined || Number.isInteger(count)) return count as number | undefined;
  throw new SdkError(
    'invalid_argument',
    'The second argument must be a whole number, or left out.',
  );
}
