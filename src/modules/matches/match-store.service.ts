import { Injectable } from '@nestjs/common';
import { Clock, DAY, HOUR } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { prepared } from '../../platform/database/prepared.js';
import { EventBus } from '../../platform/events/event-bus.js';
import { UnlocksService } from '../achievements/unlocks.service.js';
import { VerifiedScoresService } from '../leaderboards/scores/verified-scores.service.js';
import { grantedTo } from '../rules/referee.js';
import type { Action, Fault } from '../rules/rules-protocol.js';
import { statusOf } from './match-state.js';
import type { MatchState } from './match-state.js';
import { lostAchievement, lostScore } from './matches.errors.js';
import { MatchChanged } from './matches.events.js';
import type { Seat, StoredMatch } from './matches.read-model.js';

export type Change = Pick<MatchState, 'position' | 'deadline'> &
  Partial<Pick<MatchState, 'lastMoves'>>;

const WRITE = prepared(`
  WITH changed AS (
    UPDATE matches SET revision = revision + 1, secrets = $3, standing = $4, status = $5, last_moves = $6,
      deadline = $7, moved_at = $8, finished_at = $9, expires_at = $10
    WHERE id = $1 AND revision = $2 RETURNING id)
  INSERT INTO match_actions (match_id, step, action, at) SELECT id, $11, $12, $8 FROM changed RETURNING step`);

/** Writes each step of a match, with the scores and achievements that it ends in. */
@Injectable()
export class MatchStore {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly events: EventBus,
    private readonly scores: VerifiedScoresService,
    private readonly unlocks: UnlocksService,
  ) {}

  /** Gives nothing, and writes nothing, if the match has changed since it was read. */
  async commit(before: StoredMatch, change: Change, action: Action, at: Date) {
    const status = statusOf(change.position);
    const match: StoredMatch = {
      ...before,
      ...change,
      status,
      revision: before.revision + 1,
      movedAt: at,
      finishedAt: status === 'over' ? at : null,
    };
    const write = () => this.write(match, action);
    const closesSeats = status === 'over' || action.kind === 'leave';
    const losses = closesSeats
      ? await this.database.transaction(async () => (await write()) && this.closeSeats(match))
      : (await write()) && [];
    if (!losses) return undefined;
    await this.announce(match);
    return { match, losses };
  }

  announce({ id, revision }: Pick<MatchState, 'id' | 'revision'>): Promise<void> {
    return this.events.emit(MatchChanged, { id, revision });
  }

  /** Whole hours, so that most moves change no indexed column. */
  expiryOf({ isPreview, status }: Pick<StoredMatch, 'isPreview' | 'status'>): Date {
    const { LIMIT_MATCH_KEPT_DAYS: kept, LIMIT_MATCH_IDLE_DAYS: idle } = this.settings;
    const end = this.clock.fromNow((isPreview ? 1 : status === 'over' ? kept : idle) * DAY);
    return new Date(Math.ceil(end.getTime() / HOUR) * HOUR);
  }

  /** A guest's scores and achievements wait in the match until they sign in. Returns those that the Game has not defined. */
  async reward(match: StoredMatch, seats: Seat[]): Promise<Fault[]> {
    const [boardIds, keys] = [await this.score(match, seats), await this.grant(match, seats)];
    return [...boardIds.map(lostScore), ...keys.map(lostAchievement)];
  }

  private async grant(
    { gameId, position, terms, isPreview }: StoredMatch,
    seats: Seat[],
  ): Promise<string[]> {
    const unknown: string[] = [];
    for (const { number, accountId } of terms.isPractice ? [] : seats) {
      const keys = grantedTo(position.result, number);
      if (keys.length > 0)
        unknown.push(...(await this.unlocks.grant(gameId, keys, isPreview ? null : accountId)));
    }
    return [...new Set(unknown)];
  }

  private async score(match: StoredMatch, seats: Seat[]): Promise<string[]> {
    const { gameId, position, terms, finishedAt } = match;
    if (terms.isPractice || !position.result || !finishedAt) return [];
    // A daily match counts on its own day, however late it ends.
    const madeAt = match.isDaily ? new Date(terms.day) : finishedAt;
    const unknown = new Set<string>();
    for (const [boardId, own] of Object.entries(position.result.scores).sort()) {
      for (const { number, accountId, holder } of seats) {
        const score = own[number];
        if (score === undefined || (!accountId && !match.isPreview)) continue;
        const player = accountId ? { accountId } : { previewPlayerId: holder.split(' ')[0] ?? '' };
        if (!(await this.scores.record(gameId, boardId, player, score, madeAt)))
          unknown.add(boardId);
      }
    }
    return [...unknown];
  }

  private async write(match: StoredMatch, action: Action): Promise<boolean> {
    const { state, views, ...standing } = match.position;
    const written = await this.database.query(WRITE, [
      match.id,
      match.revision - 1,
      { state, views },
      standing,
      match.status,
      match.lastMoves,
      match.deadline,
      match.movedAt,
      match.finishedAt,
      this.expiryOf(match),
      standing.steps - 1,
      action,
    ]);
    return written.length > 0;
  }

  private async closeSeats(match: StoredMatch): Promise<Fault[]> {
    await this.database.query(
      'UPDATE match_seats SET is_open = false, address = NULL WHERE match_id = $1 AND ($2 OR number = ANY($3))',
      [match.id, match.status === 'over', match.position.left],
    );
    return this.reward(match, match.seats);
  }
}
