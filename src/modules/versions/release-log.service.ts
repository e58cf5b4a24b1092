import { Injectable } from '@nestjs/common';
import { In, Not } from 'typeorm';
import type { AccountActor } from '../../platform/actor.js';
import { Clock } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { assertLocked } from '../../platform/database/transaction.js';
import { Game } from '../games/game.entity.js';
import { ReleaseLogReadModel } from './release-log.read-model.js';
import { Release } from './release.entity.js';
import type { NotesState, ReleaseKind } from './release.entity.js';

/** Who makes a version live, and how. */
export interface ReleaseCause {
  actor: AccountActor;
  kind: ReleaseKind;
}

/** Records each time that a version goes live, and keeps each Game's latest entries. */
@Injectable()
export class ReleaseLogService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly names: ReleaseLogReadModel,
  ) {}

  async record(
    release: Pick<Release, 'gameId' | 'versionId' | 'previousVersionId'>,
    { actor, kind }: ReleaseCause,
  ): Promise<void> {
    const { gameId, versionId } = release;
    assertLocked(Game, gameId);
    if (kind === 'rollback') await this.withdrawSince(gameId, versionId);
    if (kind === 'rollback' || kind === 'release') {
      await this.releases.update({ gameId, versionId, isWithdrawn: true }, { isWithdrawn: false });
    }
    await this.releases.insert({
      ...release,
      kind,
      accountId: actor.accountId,
      agentName: await this.agentNameOf(actor),
      releasedAt: this.clock.now(),
    });
    await this.database.query(
      `DELETE FROM releases WHERE game_id = $1 AND id <= (
         SELECT id FROM releases WHERE game_id = $1 ORDER BY id DESC OFFSET $2 LIMIT 1)`,
      [gameId, this.settings.LIMIT_RELEASES_PER_GAME],
    );
  }

  /** Null if the live version went live before there was a log. */
  async findLive(gameId: string, versionId: string): Promise<Release | null> {
    const latest = await this.releases.findOne({ where: { gameId }, order: { id: 'DESC' } });
    return latest?.versionId === versionId ? latest : null;
  }

  find(gameId: string, id: string): Promise<Release | null> {
    return this.releases.findOneBy({ gameId, id });
  }

  async setNotes({ id, gameId }: Release, notes: string, notesState: NotesState): Promise<void> {
    assertLocked(Game, gameId);
    await this.releases.update(id, { notes, notesState });
  }

  /** Leaves private notes as they are. */
  async moveNotes(gameId: string, ids: string[], notesState: NotesState): Promise<void> {
    assertLocked(Game, gameId);
    if (ids.length === 0) return;
    await this.releases.update({ gameId, id: In(ids), notesState: Not('private') }, { notesState });
  }

  /** All that players could come to see, newest first. A withdrawn release can be made live again. */
  async publicNotes(gameId: string): Promise<string[]> {
    const where = { gameId, notesState: 'public' } as const;
    const releases = await this.releases.find({ where, order: { id: 'DESC' } });
    return releases.flatMap(({ notes }) => notes ?? []);
  }

  /** Whatever has gone live since this version last did is undone by a rollback to it. */
  private async withdrawSince(gameId: string, versionId: string): Promise<void> {
    await this.database.query(
      `UPDATE releases SET is_withdrawn = true WHERE game_id = $1 AND id > (
         SELECT coalesce(max(id), 0) FROM releases WHERE game_id = $1 AND version_id = $2)`,
      [gameId, versionId],
    );
  }

  private async agentNameOf(actor: AccountActor): Promise<string | null> {
    if (actor.kind !== 'agent') return null;
    return (await this.names.credentialName(actor.credentialId)) ?? 'A revoked credential';
  }

  private get releases() {
    return this.database.repository(Release);
  }
}
