import { Injectable } from '@nestjs/common';
import type { AccountActor } from '../../platform/actor.js';
import type { GameReference } from '../games/game-arguments.js';
import type { Game } from '../games/game.entity.js';
import { PolicyService } from '../policy/policy.service.js';
import type { HeldNotes } from '../review/review.entity.js';
import { ReviewService } from '../review/review.service.js';
import { mayWriteNotes } from '../versions/notes-standing.js';
import { ReleaseLogService } from '../versions/release-log.service.js';
import { NOTES_SHOWN } from '../versions/release.entity.js';
import type { Release } from '../versions/release.entity.js';
import { Warnings } from './publishing-warnings.js';
import { PublishingErrors } from './publishing.errors.js';

const idsOf = (held: HeldNotes[]) => held.map(({ releaseId }) => releaseId);

/** The only way that a Creator writes release notes or takes them back, so none can miss review. */
@Injectable()
export class ReleaseNotesService {
  constructor(
    private readonly policy: PolicyService,
    private readonly log: ReleaseLogService,
    private readonly reviews: ReviewService,
  ) {}

  /** Gives the live version's release these notes. Returns warnings for an agent. */
  async addToLive(game: Game, versionId: string, notes: string): Promise<string[]> {
    const release = await this.log.findLive(game.id, versionId);
    if (release && mayWriteNotes(release)) {
      await this.write(game, release, notes);
      return [];
    }
    if (release?.notesState === 'private') return [Warnings.notesStayPrivate];
    return release?.notes === notes ? [] : [Warnings.notesNotSaved];
  }

  /** An agent can name no older release, so this also withdraws all notes that are held. */
  async takeBackLive({ id: gameId }: Game, versionId: string): Promise<void> {
    const release = await this.log.findLive(gameId, versionId);
    const held = (await this.reviews.find(gameId))?.pendingChanges.notes ?? [];
    await this.hide(gameId, [...idsOf(held), ...(release ? [release.id] : [])]);
  }

  /** Rewrites the notes of one entry of the log. Empty notes take them back. */
  change(actor: AccountActor, reference: GameReference, releaseId: string, notes: string) {
    return this.policy.change(actor, 'edit', reference, async (game) => {
      const release = await this.log.find(game.id, releaseId);
      if (!release || (notes && !mayWriteNotes(release))) throw PublishingErrors.notesHaveChanged();
      await (notes ? this.write(game, release, notes) : this.hide(game.id, [release.id]));
    });
  }

  private async write(game: Game, release: Release, text: string): Promise<void> {
    const { id: releaseId, versionId } = release;
    if (!this.reviews.holdsNotesOf(game)) {
      await this.reviews.withdrawNotes(game.id, [releaseId]);
      return this.log.setNotes(release, text, 'public');
    }
    const review = await this.reviews.find(game.id);
    const others = (review?.pendingChanges.notes ?? []).filter(
      (held) => held.releaseId !== releaseId,
    );
    // New notes replace rejected ones, and no more wait than a page would show.
    const kept = review?.status === 'pending' ? others.slice(0, NOTES_SHOWN - 1) : [];
    await this.log.moveNotes(game.id, idsOf(others.slice(kept.length)), 'hidden');
    await this.log.setNotes(release, text, 'held');
    await this.reviews.submitNotes(game.id, [{ releaseId, versionId, text }, ...kept]);
  }

  private async hide(gameId: string, releaseIds: string[]): Promise<void> {
    await this.log.moveNotes(gameId, releaseIds, 'hidden');
    await this.reviews.withdrawNotes(gameId, releaseIds);
  }
}
