import { Injectable } from '@nestjs/common';
import type { AccountActor } from '../../platform/actor.js';
import { ValidHtmlService } from '../game-sdk/valid-html.service.js';
import type { ValidationReport } from '../game-sdk/validation/report.js';
import type { GameReference } from '../games/game-arguments.js';
import type { Game } from '../games/game.entity.js';
import { ImagesService } from '../images/images.service.js';
import { PolicyService } from '../policy/policy.service.js';
import { asRequested } from '../review/as-requested.js';
import { ReviewService } from '../review/review.service.js';
import { isDisplacedAndBehind, partsBehindLive } from '../versions/behind-live.js';
import { FilesService } from '../versions/files/files.service.js';
import { StagedChangesService } from '../versions/staged-changes.service.js';
import type { Staged } from '../versions/staged-changes.service.js';
import type { Version } from '../versions/version.entity.js';
import { VersionErrors } from '../versions/versions.errors.js';
import { VersionsService } from '../versions/versions.service.js';
import { ChosenCoverService } from './chosen-cover.service.js';
import type { Outcome } from './outcome.js';
import { OutcomesService } from './outcomes.service.js';
import type { GameRelease } from './publishing-arguments.js';
import { Warnings } from './publishing-warnings.js';
import { PublishingErrors } from './publishing.errors.js';
import { ReleaseNotesService } from './release-notes.service.js';
import { metadataDigest } from './shown-release.js';
import type { ShownRelease } from './shown-release.js';

const MAX_ATTEMPTS = 3;

/** A Game with its live version and whatever is staged. */
interface Current {
  game: Game;
  /** With any text that is in review, which releasing staged text would also replace. */
  requested: Game;
  live: Version;
  staged: Staged | null;
}

/** What a release makes live. */
interface Choice {
  /** Null leaves the live HTML as it is. */
  version: Version | null;
  withStagedMetadata: boolean;
  /** Whether it may undo a live change that is newer than what is staged. */
  overwrite: boolean;
}

/** Makes stored versions and staged metadata live. It stores no HTML, so it uses no quota. */
@Injectable()
export class ReleasingService {
  constructor(
    private readonly validHtml: ValidHtmlService,
    private readonly policy: PolicyService,
    private readonly versions: VersionsService,
    private readonly files: FilesService,
    private readonly stagedChanges: StagedChangesService,
    private readonly notes: ReleaseNotesService,
    private readonly images: ImagesService,
    private readonly reviews: ReviewService,
    private readonly outcomes: OutcomesService,
    private readonly cover: ChosenCoverService,
  ) {}

  /** Releases whatever is staged now. */
  publishStaged(actor: AccountActor, reference: GameReference): Promise<Outcome> {
    let firstStagedId: string | undefined;
    return this.releaseChosen(actor, reference, undefined, ({ game, live, staged }) => {
      if (!staged) throw PublishingErrors.nothingStaged({ slug: game.slug });
      firstStagedId ??= staged.version?.id;
      // A call at the same time has released it. What is staged now was not meant by either.
      if (firstStagedId === live.id) {
        return { version: live, withStagedMetadata: false, overwrite: false };
      }
      return { version: staged.version, withStagedMetadata: true, overwrite: true };
    });
  }

  /** Releases one version. The staged metadata goes with the staged version, and with no other. */
  release(
    actor: AccountActor,
    { versionId, notes, overwrite = false, ...reference }: GameRelease,
  ): Promise<Outcome> {
    return this.releaseChosen(actor, reference, notes, async ({ game }) => {
      const version = await this.versions.find(game.id, versionId);
      if (!version) throw VersionErrors.unknownVersion();
      return { version, withStagedMetadata: version.state === 'staged', overwrite };
    });
  }

  /** Releases what a page showed. Anything that was staged since stays staged. */
  releaseShown(
    actor: AccountActor,
    reference: GameReference,
    shown: ShownRelease,
    notes: string,
  ): Promise<Outcome> {
    return this.releaseChosen(
      actor,
      reference,
      // An empty field on a form asks for nothing, so it must not take notes back.
      notes || undefined,
      async ({ game, requested, live, staged }) => {
        const version = shown.versionId ? await this.versions.find(game.id, shown.versionId) : null;
        if (shown.versionId && !version) throw PublishingErrors.changedSinceShown();
        if (version && version.id !== live.id && shown.liveVersionId !== live.id) {
          throw PublishingErrors.changedSinceShown();
        }
        const withStagedMetadata = shown.metadataDigest !== undefined;
        if (
          (withStagedMetadata || !version) &&
          (!staged || shown.metadataDigest !== metadataDigest(staged.metadata, requested))
        ) {
          throw PublishingErrors.changedSinceShown();
        }
        // The live Game is as the page showed it, so the page has warned of anything that this undoes.
        return { version, withStagedMetadata, overwrite: true };
      },
    );
  }

  /** With `shown`, it refuses to discard anything but that. */
  discardStaged(
    actor: AccountActor,
    reference: GameReference,
    shown?: ShownRelease,
  ): Promise<Game> {
    return this.policy.change(actor, 'edit', reference, async (game) => {
      const { requested, staged } = await this.currentOf(game);
      if (!staged) throw PublishingErrors.nothingStaged({ slug: game.slug });
      if (
        shown &&
        (shown.versionId !== staged.version?.id ||
          shown.metadataDigest !== metadataDigest(staged.metadata, requested))
      ) {
        throw PublishingErrors.changedSinceShown();
      }
      await this.stagedChanges.discard(game.id);
      return game;
    });
  }

  /**
   * Validating is slow and holds no lock, so `choose` runs again under the Game's lock. If it then
   * picks other HTML, that is validated in turn.
   */
  private async releaseChosen(
    actor: AccountActor,
    reference: GameReference,
    notes: string | undefined,
    choose: (current: Current) => Choice | Promise<Choice>,
  ): Promise<Outcome> {
    const { game } = await this.policy.authorize(actor, 'edit', reference);
    let checked: { versionId: string; validation: ValidationReport } | undefined;
    for (let checks = 0; ; checks++) {
      const result = await this.policy.change(
        actor,
        'edit',
        { gameId: game.id },
        async (locked) => {
          const current = await this.currentOf(locked);
          const choice = await choose(current);
          const chosen = choice.version ?? current.live;
          if (checked?.versionId !== chosen.id) return { unchecked: chosen };
          const { validation } = checked;
          return { outcome: { ...(await this.apply(current, choice, actor, notes)), validation } };
        },
      );
      if (result.outcome) return result.outcome;
      if (checks === MAX_ATTEMPTS) throw PublishingErrors.stagedKeepsChanging();
      const build = await this.files.buildOf(result.unchecked);
      const known = { hasCover: await this.cover.exists(game) };
      const { report } = await this.validHtml.require(build, undefined, known);
      checked = { versionId: result.unchecked.id, validation: report };
    }
  }

  private async apply(
    current: Current,
    choice: Choice,
    actor: AccountActor,
    notes: string | undefined,
  ): Promise<Omit<Outcome, 'validation'>> {
    const { game: before, requested, live, staged } = current;
    const { version, withStagedMetadata } = choice;
    if (version?.id === live.id && !withStagedMetadata) return this.keepLive(current, notes);

    const overwritten = (staged ? partsBehindLive(staged, requested, live.id) : []).filter(
      (part) => (part === 'html' ? version?.state === 'staged' : withStagedMetadata),
    );
    if (overwritten.length > 0 && !choice.overwrite) {
      throw PublishingErrors.stagedBehindLive({ parts: overwritten, liveVersionId: live.id });
    }
    // The caller chose an archived version by its id, so this is reported and not refused.
    if (version && isDisplacedAndBehind(version, live)) overwritten.unshift('html');

    const metadata = withStagedMetadata ? staged?.metadata : undefined;
    const game = await this.reviews.submit(before, metadata ?? {});
    if (version && version.id !== live.id) await this.makeLive(version, actor);
    const warnings = notes ? await this.notes.addToLive(game, (version ?? live).id, notes) : [];
    const left = staged && (await this.stagedChanges.removeReleased(staged, withStagedMetadata));

    const state = await this.outcomes.stateOf(game, left);
    if (overwritten.length > 0) warnings.push(Warnings.overwrote(overwritten, requested, live.id));
    if (left) warnings.push(Warnings[left.version ? 'stagedWouldReplace' : 'stillStaged'](left));
    if (state.review?.status === 'rejected') warnings.push(Warnings.stillRejected(state.review));
    if (game.status === 'draft' && !state.review?.pendingChanges.status) {
      warnings.push(Warnings.stillADraft);
    }
    return { ...state, overwritten, warnings };
  }

  private async makeLive(version: Version, actor: AccountActor): Promise<void> {
    const withdrawn = await this.versions.withdrawnBy(version);
    const kind = withdrawn.length > 0 ? 'rollback' : 'release';
    await this.versions.makeLive(version, { actor, kind });
    await this.images.withdrawSnapshotsOf(version.gameId, withdrawn);
    await this.images.releaseSnapshotsOf(version);
  }

  /** Releasing the live version succeeds, so that a caller who lost the first answer can ask again. */
  private async keepLive({ game, live, staged }: Current, notes: string | undefined) {
    const warnings = [Warnings.alreadyLive];
    if (notes) warnings.push(...(await this.notes.addToLive(game, live.id, notes)));
    if (notes === '') await this.notes.takeBackLive(game, live.id);
    return { ...(await this.outcomes.stateOf(game, staged)), warnings };
  }

  private async currentOf(game: Game): Promise<Current> {
    const live = await this.versions.live(game.id);
    const requested = asRequested(game, await this.reviews.find(game.id));
    return { game, requested, live, staged: await this.stagedChanges.find(game.id) };
  }
}
