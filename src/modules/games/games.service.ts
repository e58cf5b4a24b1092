import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { In, IsNull, Not } from 'typeorm';
import type { FindOptionsWhere } from 'typeorm';
import { Clock } from '../../platform/clock.js';
import { Database } from '../../platform/database/database.js';
import { assertLocked, recordLock } from '../../platform/database/transaction.js';
import { violates } from '../../platform/database/violates.js';
import { BatchedDeletion } from '../../platform/deletion/batched-deletion.js';
import { EventBus } from '../../platform/events/event-bus.js';
import type { Slice } from '../../platform/paging.js';
import { FormerSlug } from './former-slug.entity.js';
import { assertPlayerRange } from './game-metadata.js';
import { Game } from './game.entity.js';
import type { GameMetadata } from './game.entity.js';
import { GameErrors } from './games.errors.js';
import { GameChanged } from './games.events.js';
import { searchWordsOf } from './search-words.js';
import { SLUG, slugsFor } from './slugs.js';

export type GameChanges = Partial<
  GameMetadata & Pick<Game, 'slug' | 'status' | 'accessMode' | 'allowsEmbeds' | 'allowsRemixes'>
>;

const UNCHECKED_ON_PHONES = { phoneCheckedVersionId: null, phoneProblem: null };
const NOT_DELETED = { ownerId: Not(IsNull()) };

@Injectable()
export class GamesService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly events: EventBus,
    private readonly deletion: BatchedDeletion,
  ) {}

  /** Makes a draft. With no slug, one is made from the title. */
  async create(
    fields: GameMetadata & Pick<Game, 'ownerId' | 'createdWith'>,
    slug?: string,
  ): Promise<Game> {
    assertPlayerRange(fields);
    const now = this.clock.now();
    const game = {
      ...fields,
      id: randomUUID(),
      status: 'draft' as const,
      accessMode: 'everyone' as const,
      allowsEmbeds: true,
      allowsRemixes: false,
      createdAt: now,
      updatedAt: now,
      publishedAt: null,
      suspension: null,
      searchWords: searchWordsOf(fields),
    };
    // No other transaction can see the new row yet, so it counts as locked.
    recordLock(Game, game.id);
    if (slug === undefined) return this.insertUnderFreeSlug(game);
    if (!(await this.database.insertIfAbsent(Game, { ...game, slug })))
      throw GameErrors.slugTaken({ slug });
    await this.formerSlugs.delete({ slug });
    return { ...game, slug };
  }

  async update(game: Game, changes: GameChanges): Promise<Game> {
    assertLocked(Game, game.id);
    const now = this.clock.now();
    const merged = { ...game, ...changes };
    const stamps = {
      updatedAt: now,
      publishedAt: game.publishedAt ?? (merged.status === 'draft' ? null : now),
    };
    assertPlayerRange(merged);
    try {
      await this.games.update(game.id, {
        ...changes,
        ...stamps,
        ...(merged.orientation !== game.orientation && UNCHECKED_ON_PHONES),
        searchWords: searchWordsOf(merged),
      });
    } catch (error) {
      throw violates(error, 'games_slug_key') ? GameErrors.slugTaken({ slug: merged.slug }) : error;
    }
    if (merged.slug !== game.slug) {
      await this.formerSlugs.delete({ slug: merged.slug });
      await this.formerSlugs.upsert({ slug: game.slug, gameId: game.id }, ['slug']);
    }
    await this.events.emit(GameChanged, { gameId: game.id });
    return { ...merged, ...stamps };
  }

  /** Does not use `update`, which would give a suspended draft a publication date. */
  async removeCoverUrl({ id }: Game): Promise<void> {
    assertLocked(Game, id);
    await this.games.update(id, { coverImageUrl: null });
  }

  async setPhoneCheck(gameId: string, versionId: string, problem: string | null): Promise<void> {
    assertLocked(Game, gameId);
    await this.games.update(gameId, { phoneCheckedVersionId: versionId, phoneProblem: problem });
  }

  async forgetPhoneCheck(gameId: string): Promise<void> {
    assertLocked(Game, gameId);
    await this.games.update(gameId, UNCHECKED_ON_PHONES);
  }

  async transfer(ownerId: string, newOwnerId: string): Promise<void> {
    const games = await this.ownedBy(ownerId);
    await this.games.update({ ownerId }, { ownerId: newOwnerId });
    for (const { id } of games) await this.events.emit(GameChanged, { gameId: id });
  }

  suspend({ id, status }: Game, reason: string): Promise<void> {
    return this.setSuspension(id, { status: 'suspended', suspension: { reason, status } });
  }

  /** The Game gets its earlier status back. That does not count as publishing it. */
  restore({ id, suspension }: Game): Promise<void> {
    return this.setSuspension(id, { status: suspension?.status ?? 'draft', suspension: null });
  }

  /** Skips Games that are locked, so that it never waits for a writer. The next run updates them. */
  async setPopularity(players: Map<string, number>): Promise<void> {
    await this.database.query(
      `WITH counted AS (
         SELECT id, coalesce(players, 0) AS players FROM unnest($1::uuid[], $2::int[]) AS given (id, players)
         FULL JOIN (SELECT id FROM games WHERE popularity > 0) AS earlier USING (id)
       ), changed AS (
         SELECT id, players FROM games JOIN counted USING (id) WHERE popularity <> players
         FOR NO KEY UPDATE OF games SKIP LOCKED
       ) UPDATE games SET popularity = players FROM changed WHERE games.id = changed.id`,
      [[...players.keys()], [...players.values()]],
    );
  }

  /** A Game with much data loses its owner and its slug now, and a worker deletes it. */
  async delete(ids: string[]): Promise<void> {
    await this.deletion.delete(Game, ids, () =>
      this.database.query(
        `UPDATE games SET owner_id = NULL, slug = 'deleted:' || id, status = 'draft' WHERE id = ANY($1)`,
        [ids],
      ),
    );
    for (const gameId of ids) await this.events.emit(GameChanged, { gameId });
  }

  lock(key: { id: string } | { slug: string }): Promise<Game | null> {
    return this.database.lock(Game, { ...key, ...NOT_DELETED });
  }

  suspended(slice: Slice): Promise<Game[]> {
    return this.games.find({ where: { status: 'suspended' }, order: { slug: 'ASC' }, ...slice });
  }

  findById(id: string): Promise<Game | null> {
    return this.games.findOneBy({ id, ...NOT_DELETED });
  }

  async byId(ids: string[]): Promise<Map<string, Game>> {
    const games = await this.games.findBy({ id: In(ids), ...NOT_DELETED });
    return new Map(games.map((game) => [game.id, game]));
  }

  ownedBy(ownerId: string): Promise<Game[]> {
    return this.list([{ ownerId }]);
  }

  /** Lists the most recently changed first. */
  list(where: FindOptionsWhere<Game>[], slice?: Slice): Promise<Game[]> {
    return this.games.find({ where, order: { updatedAt: 'DESC', id: 'ASC' }, ...slice });
  }

  /** The Game that a play URL leads to, by its slug now or an earlier one. */
  async findByAddress(slug: string): Promise<Game | null> {
    if (!SLUG.test(slug)) return null;
    const game = await this.games.findOneBy({ slug });
    if (game) return game;
    const former = await this.formerSlugs.findOneBy({ slug });
    return former && this.findById(former.gameId);
  }

  private async setSuspension(
    gameId: string,
    change: Pick<Game, 'status' | 'suspension'>,
  ): Promise<void> {
    assertLocked(Game, gameId);
    await this.games.update(gameId, change);
    await this.events.emit(GameChanged, { gameId });
  }

  private async insertUnderFreeSlug(fields: Omit<Game, 'slug'>): Promise<Game> {
    const slugs = slugsFor(fields.title);
    for (;;) {
      const game = { ...fields, slug: slugs.next().value };
      // A generated slug must not take over a renamed Game's old links.
      if (await this.formerSlugs.existsBy({ slug: game.slug })) continue;
      if (await this.database.insertIfAbsent(Game, game)) return game;
    }
  }

  private get games() {
    return this.database.repository(Game);
  }

  private get formerSlugs() {
    return this.database.repository(FormerSlug);
  }
}
