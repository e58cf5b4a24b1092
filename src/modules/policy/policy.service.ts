import { Injectable } from '@nestjs/common';
import type { Actor } from '../../platform/actor.js';
import { Database } from '../../platform/database/database.js';
import type { GameReference } from '../games/game-arguments.js';
import type { Game } from '../games/game.entity.js';
import { GamesService } from '../games/games.service.js';
import { AccessFactsReadModel } from './access-facts.read-model.js';
import type { AccessQuery, GameKey, WithClause } from './access-facts.read-model.js';
import { GameAccess } from './game-access.js';
import { resolveReference } from './game-reference.js';
import { PolicyErrors } from './policy.errors.js';
import { ownership } from './rules.js';
import type { Action } from './rules.js';

type Readable = Pick<Game, 'id' | 'ownerId' | 'createdWith' | 'slug'>;

/** Every tool, page, player call, socket and job gets its Game from here. `rules.ts` has the rules. */
@Injectable()
export class PolicyService {
  constructor(
    private readonly database: Database,
    private readonly games: GamesService,
    private readonly facts: AccessFactsReadModel,
  ) {}

  /** Undefined if there is no such Game. */
  async accessTo(
    actor: Actor,
    key: GameKey,
    sessionHash?: string,
  ): Promise<GameAccess | undefined> {
    const facts = await this.facts.find({ actor, key, sessionHash });
    return facts && new GameAccess(actor, facts);
  }

  /** Answers each query, and does the caller's own work in the same statement. */
  async accessWith(work: WithClause, queries: AccessQuery[]): Promise<(GameAccess | undefined)[]> {
    const found = await this.facts.findEach(queries, work);
    return queries.map(({ actor }, index) => {
      const facts = found[index];
      return facts && new GameAccess(actor, facts);
    });
  }

  /** For a page of rows. The lookups share one query. */
  async accessToEach(actor: Actor, gameIds: string[]): Promise<Map<string, GameAccess>> {
    const found = await Promise.all(
      [...new Set(gameIds)].map((id) => this.accessTo(actor, { id })),
    );
    return new Map(found.flatMap((access) => (access ? [[access.game.id, access]] : [])));
  }

  async allows(actor: Actor, action: Action, key: GameKey): Promise<boolean> {
    return (await this.accessTo(actor, key))?.allows(action) ?? false;
  }

  /** For players and visitors, to whom a missing Game and a hidden one look the same. */
  async require(actor: Actor, action: Action, key: GameKey): Promise<GameAccess> {
    const access = await this.accessTo(actor, key);
    if (!access) throw PolicyErrors.noSuchGame();
    return access.assert(action);
  }

  /** For a Game that a Creator names in a tool's arguments. */
  authorize(actor: Actor, action: Action, reference: GameReference): Promise<GameAccess> {
    return resolveReference(
      reference,
      (key) => this.accessTo(actor, key),
      (access, name) => access.assert(action, name),
    );
  }

  /** Like `authorize`, and then runs `change` in a transaction that holds the Game's lock. */
  change<Result>(
    actor: Actor,
    action: Action,
    reference: GameReference,
    change: (game: Game) => Promise<Result>,
  ): Promise<Result> {
    return this.database.transaction(async () => {
      const { game } = await resolveReference(
        reference,
        async (key) => {
          const locked = await this.games.lock(key);
          return locked ? this.accessTo(actor, { id: locked.id }) : undefined;
        },
        (access, name) => access.assert(action, name),
      );
      return change(game);
    });
  }

  /** The action `read`, for a read model that loads the Game in its own query to save its owner a round trip. */
  async authorizeRead<Found extends Readable>(
    actor: Actor,
    reference: GameReference,
    find: (key: { id: string } | { slug: string }) => Promise<Found | undefined>,
  ): Promise<Found> {
    const { game } = await resolveReference(
      reference,
      (key) => find(key).then((found) => found && { game: found }),
      async (found, name) => {
        if (ownership(actor, found.game) === undefined) return;
        const access = await this.accessTo(actor, { id: found.game.id });
        if (!access) throw PolicyErrors.noSuchGame();
        access.assert('read', name);
      },
    );
    return game;
  }
}
