import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Board } from '../../browser/player-api.js';
import type { AccountActor } from '../../platform/actor.js';
import { Database } from '../../platform/database/database.js';
import { BatchedDeletion } from '../../platform/deletion/batched-deletion.js';
import { isStorable } from '../../platform/text.js';
import type { GameReference } from '../games/game-arguments.js';
import { PolicyService } from '../policy/policy.service.js';
import { warningsAbout } from './board-warnings.js';
import { definitionOf, Leaderboard } from './leaderboard.entity.js';
import { LeaderboardErrors } from './leaderboards.errors.js';
import { EntriesService } from './scores/entries.service.js';

/** Which boards a Game has. */
@Injectable()
export class BoardsService {
  constructor(
    private readonly database: Database,
    private readonly policy: PolicyService,
    private readonly entries: EntriesService,
    private readonly deletion: BatchedDeletion,
  ) {}

  replace(actor: AccountActor, reference: GameReference, boards: Board[]) {
    return this.policy.change(actor, 'edit', reference, async ({ id: gameId }) => {
      const before = await this.lockAll(gameId);
      const counts = await this.entries.countsOf(before.map(({ id }) => id));
      const changes = before.map((was) => ({
        id: was.id,
        was: definitionOf(was),
        now: boards.find(({ boardId }) => boardId === was.boardId),
        entries: counts.get(was.id) ?? 0,
      }));
      const removed = changes.filter(({ now }) => !now).map(({ id }) => id);
      await this.deletion.delete(Leaderboard, removed, () =>
        this.database.query('UPDATE leaderboards SET game_id = NULL WHERE id = ANY($1)', [removed]),
      );
      const rows = boards.map(({ sort, ...board }, position): Leaderboard => {
        const was = before.find(({ boardId }) => boardId === board.boardId);
        const { id = randomUUID(), storedSort = sort } = was ?? {};
        return { ...board, id, gameId, position, storedSort, isReversed: sort !== storedSort };
      });
      await this.boards.upsert(rows, ['id']);
      return { gameId, boards, warnings: changes.flatMap(warningsAbout) };
    });
  }

  async list(gameId: string): Promise<Board[]> {
    return (await this.inOrder(gameId)).map(definitionOf);
  }

  async entryCounts(gameId: string): Promise<{ boardId: string; entries: number }[]> {
    const boards = await this.inOrder(gameId);
    const counts = await this.entries.countsOf(boards.map(({ id }) => id));
    return boards.map(({ id, boardId }) => ({ boardId, entries: counts.get(id) ?? 0 }));
  }

  async require(gameId: string, boardId: string, { lock = false } = {}): Promise<Leaderboard> {
    const where = { gameId, boardId };
    const board =
      isStorable(boardId) &&
      (await (lock ? this.database.lock(Leaderboard, where) : this.boards.findOneBy(where)));
    return board || this.refuseUnknown(gameId, boardId);
  }

  async refuseUnknown(gameId: string, boardId: string): Promise<never> {
    const known = (await this.list(gameId)).map((other) => other.boardId);
    throw LeaderboardErrors.unknownBoard({ boardId, known });
  }

  async noteBrowserScore({ id }: Leaderboard, day: string): Promise<void> {
    await this.boards.update(id, { browserScoreOn: day });
  }

  /** The triggers also lock boards in the order of their ids, so the two cannot deadlock. */
  lockAll(gameId: string): Promise<Leaderboard[]> {
    return this.database.lockAll(Leaderboard, { gameId });
  }

  inOrder(gameId: string): Promise<Leaderboard[]> {
    return this.boards.find({ where: { gameId }, order: { position: 'ASC' } });
  }

  private get boards() {
    return this.database.repository(Leaderboard);
  }
}
