import { Injectable } from '@nestjs/common';
import { isUUID } from 'class-validator';
import type { Actor } from '../../platform/actor.js';
import { Batcher } from '../../platform/batcher.js';
import { Clock } from '../../platform/clock.js';
import { Database } from '../../platform/database/database.js';
import { prepared } from '../../platform/database/prepared.js';
import { currentTransaction } from '../../platform/database/transaction.js';
import { Game } from '../games/game.entity.js';
import { SLUG } from '../games/slugs.js';
import type { AccessFacts } from './access-facts.js';

/** `address` is the end of a play URL: the Game's slug, or one that it had before. */
export type GameKey = { id: string } | { slug: string } | { address: string };

export interface AccessQuery {
  actor: Actor;
  key: GameKey;
  /** A session to check in the same statement. */
  sessionHash?: string;
}

/** A `WITH` clause of the caller's, which runs in the same statement. Its parameters start at `$8`. */
export interface WithClause {
  sql: string;
  parameters: unknown[];
}

type Row = Game & Omit<AccessFacts, 'game'> & { position: number };

const isEditor = (accountId: string) =>
  `EXISTS (SELECT FROM editors WHERE game_id = g.id AND account_id = ${accountId} AND expires_at IS NULL)`;

const factsSql = (gameColumns: string) => `
  SELECT position::int, ${gameColumns},
    json_build_object('id', o.id, 'username', o.username, 'displayName', o.display_name,
      'isSandbox', o.is_sandbox, 'isSuspended', o.suspended_at IS NOT NULL) AS owner,
    EXISTS (SELECT FROM monetizations WHERE game_id = g.id AND shop)
      AND EXISTS (SELECT FROM skus WHERE game_id = g.id AND kind = 'access' AND state = 'active') AS "hasPaywall",
    EXISTS (SELECT FROM reviews WHERE game_id = g.id AND status = 'pending') AS "isInReview",
    (SELECT id FROM versions WHERE game_id = g.id AND state = 'live') AS "liveVersionId",
    json_build_object('username', a.username, 'isAdmin', a.is_admin IS TRUE,
      'isValid', (asked.account_id IS NULL OR a.id IS NOT NULL AND a.suspended_at IS NULL)
        AND (tester_of IS NULL OR EXISTS (
          SELECT FROM accounts maker WHERE suspended_at IS NULL
            AND id = coalesce((SELECT account_id FROM mcp_tokens WHERE id = tester_of),
              (SELECT account_id FROM connections WHERE id = tester_of))
            AND (id = g.owner_id OR ${isEditor('maker.id')}))),
      'isSignedIn', a.suspended_at IS NULL AND EXISTS (
        SELECT FROM sign_ins WHERE secret_hash = session_hash AND account_id = a.id AND expires_at > $7),
      'isMember', EXISTS (SELECT FROM members WHERE game_id = g.id AND account_id = a.id),
      'isEditor', ${isEditor('a.id')},
      'hasAccess', bought.access IS TRUE, 'isBuyer', bought.access IS NOT NULL) AS actor
  FROM unnest($1::uuid[], $2::text[], $3::text[], $4::uuid[], $5::uuid[], $6::text[])
    WITH ORDINALITY AS asked (game_id, slug, former_slug, account_id, tester_of, session_hash, position)
  JOIN games g ON g.id = coalesce(asked.game_id, (SELECT id FROM games WHERE slug = asked.slug),
    (SELECT game_id FROM former_slugs WHERE slug = former_slug))
  JOIN accounts o ON o.id = g.owner_id
  LEFT JOIN accounts a ON a.id = asked.account_id,
  LATERAL (SELECT bool_or(kind = 'access') AS access FROM purchases
    WHERE buyer_id = a.id AND game_id = g.id AND state = 'paid' AND kind <> 'donation') AS bought`;

// A key can come straight from a URL. One that no Game could have must not fail its whole batch.
const idIn = (key: GameKey) => ('id' in key && isUUID(key.id) ? key.id : null);
const slugOrNull = (text: string) => (SLUG.test(text) ? text : null);
const addressIn = (key: GameKey) => ('address' in key ? slugOrNull(key.address) : null);

/** Reads all that the policy needs in one statement, so that the facts are of one moment. */
@Injectable()
export class AccessFactsReadModel {
  private readonly sql: string;
  private readonly batcher = new Batcher((queries: AccessQuery[]) => this.findEach(queries));

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {
    this.sql = factsSql(database.columnsOf(Game, 'g'));
  }

  async find(query: AccessQuery): Promise<AccessFacts | undefined> {
    return currentTransaction() ? (await this.findEach([query]))[0] : this.batcher.load(query);
  }

  async findEach(
    queries: AccessQuery[],
    { sql, parameters }: WithClause = { sql: '', parameters: [] },
  ): Promise<(AccessFacts | undefined)[]> {
    const rows = await this.database.query<Row>(prepared(sql + this.sql), [
      queries.map(({ key }) => idIn(key)),
      queries.map(({ key }) => ('slug' in key ? slugOrNull(key.slug) : addressIn(key))),
      queries.map(({ key }) => addressIn(key)),
      queries.map(({ actor }) => ('accountId' in actor ? actor.accountId : null)),
      queries.map(({ actor }) => (actor.kind === 'tester' ? actor.credentialId : null)),
      queries.map(({ sessionHash }) => sessionHash ?? null),
      this.clock.now(),
      ...parameters,
    ]);
    const found = new Map(
      rows.map(({ position, owner, hasPaywall, isInReview, liveVersionId, actor, ...game }) => [
        position,
        { game, owner, hasPaywall, isInReview, liveVersionId, actor },
      ]),
    );
    return queries.map((_query, index) => found.get(index + 1));
  }
}
