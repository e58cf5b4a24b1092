import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { IsNull, Not } from 'typeorm';
import type { AccountActor } from '../../platform/actor.js';
import { Database } from '../../platform/database/database.js';
import { BatchedDeletion } from '../../platform/deletion/batched-deletion.js';
import { counted, quote } from '../../platform/text.js';
import type { GameReference } from '../games/game-arguments.js';
import { PolicyService } from '../policy/policy.service.js';
import { MAX_KEPT } from './achievement-arguments.js';
import type { Definition } from './achievement-arguments.js';
import { Achievement } from './achievement.entity.js';
import { AchievementErrors } from './achievements.errors.js';
import { SharesReadModel } from './shares.read-model.js';

const STORE = `
  INSERT INTO achievements (id, game_id, key, name, description, secret, rules_only, position)
  SELECT id, $1, key, name, nullif(description, ''), secret IS TRUE, "rulesOnly" IS TRUE, position
  FROM json_to_recordset($2)
    AS given (id uuid, key text, name text, description text, secret boolean, "rulesOnly" boolean, position integer)
  ON CONFLICT (game_id, key) DO UPDATE SET name = excluded.name, description = excluded.description,
    secret = excluded.secret, rules_only = excluded.rules_only, position = excluded.position`;

/** Which achievements a Game has. */
@Injectable()
export class AchievementsService {
  constructor(
    private readonly database: Database,
    private readonly policy: PolicyService,
    private readonly deletion: BatchedDeletion,
    private readonly shares: SharesReadModel,
  ) {}

  /** One that is left out is retired if anybody has it. One that is erased and also listed starts afresh. */
  replace(actor: AccountActor, reference: GameReference, wanted: Definition[], erase: string[]) {
    return this.policy.change(actor, 'edit', reference, async ({ id: gameId }) => {
      // This lock makes new unlocks wait, so one that is counted as unheld stays so.
      await this.database.lockAll(Achievement, { gameId }, 'delete');
      const { achievements: before } = await this.shares.read(gameId);
      const keys = wanted.map(({ key }) => key);
      const gone = before.filter(
        ({ key, holders }) => erase.includes(key) || (holders === 0 && !keys.includes(key)),
      );
      const retired = before.filter((one) => !gone.includes(one) && !keys.includes(one.key));
      if (retired.length + wanted.length > MAX_KEPT)
        throw AchievementErrors.tooManyKept({
          limit: MAX_KEPT,
          retired: retired.map(({ key }) => key),
        });

      const ids = gone.map(({ id }) => id);
      await this.deletion.delete(Achievement, ids, () =>
        this.database.query('UPDATE achievements SET game_id = NULL WHERE id = ANY($1)', [ids]),
      );
      await this.achievements.update({ gameId }, { position: null });
      await this.store(gameId, wanted);
      const warnings = [
        ...retired
          .filter(({ position }) => position !== null)
          .map(
            ({ key, holders }) =>
              `${quote(key)} is retired, and kept for ${counted(holders, 'player')}. List it again to bring it back.`,
          ),
        ...gone
          .filter(({ holders }) => holders > 0)
          .map(({ key, holders }) => `${quote(key)} was taken from ${counted(holders, 'player')}.`),
        ...erase
          .filter((key) => !before.some((one) => one.key === key))
          .map((key) => `There was no ${quote(key)} to erase.`),
      ];
      return { gameId, keys, warnings };
    });
  }

  /** In their order, without the retired ones. */
  async definitionsOf(gameId: string): Promise<Definition[]> {
    const rows = await this.achievements.find({
      where: { gameId, position: Not(IsNull()) },
      order: { position: 'ASC' },
    });
    return rows.map(({ key, name, description, secret, rulesOnly }) => ({
      key,
      name,
      description: description ?? undefined,
      secret,
      rulesOnly,
    }));
  }

  /** For a new Game, in the caller's transaction. No unlock is copied. */
  async copyDefinitions(fromGameId: string, toGameId: string): Promise<void> {
    await this.store(toGameId, await this.definitionsOf(fromGameId));
  }

  /** Each as `[players who have it, signed-in players ever]`. The caller has checked who asks. */
  async figuresOf(gameId: string) {
    const { achievements, players } = await this.shares.read(gameId);
    return achievements.map(({ key, name, holders, position }) => ({
      key,
      name,
      players: [holders, players] as [number, number],
      ...(position === null && { retired: true }),
    }));
  }

  private async store(gameId: string, definitions: Definition[]): Promise<void> {
    const rows = definitions.map((one, position) => ({ ...one, id: randomUUID(), position }));
    await this.database.query(STORE, [gameId, JSON.stringify(rows)]);
  }

  private get achievements() {
    return this.database.repository(Achievement);
  }
}
