import { Injectable } from '@nestjs/common';
import type { AccountActor } from '../../platform/actor.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { AccountsService } from '../accounts/accounts.service.js';
import type { GameBuild } from '../game-sdk/files/game-build.js';
import { ValidHtmlService } from '../game-sdk/valid-html.service.js';
import type { ValidationReport } from '../game-sdk/validation/report.js';
import type { GameReference } from '../games/game-arguments.js';
import { DEFAULT_METADATA } from '../games/game-metadata.js';
import type { Game } from '../games/game.entity.js';
import { GamesService } from '../games/games.service.js';
import { PolicyService } from '../policy/policy.service.js';
import { asRequested } from '../review/as-requested.js';
import { ReviewService } from '../review/review.service.js';
import { BuyersService } from '../store/ledger/buyers.service.js';
import { FilesService } from '../versions/files/files.service.js';
import { StagedChangesService } from '../versions/staged-changes.service.js';
import type { NewContent } from '../versions/staged-changes.service.js';
import { VersionsService } from '../versions/versions.service.js';
import type { NewVersion } from '../versions/versions.service.js';
import { BuildsService } from './builds.service.js';
import { ChosenCoverService } from './chosen-cover.service.js';
import { budgetOf, isStillValid, keepsIndexedDbHidden, typedPage } from './content-change.js';
import type { ContentChange } from './content-change.js';
import { HtmlQuotasService } from './html-quotas.service.js';
import type { Outcome } from './outcome.js';
import { OutcomesService } from './outcomes.service.js';
import type { GameUpdate, NewGame } from './publishing-arguments.js';
import { Warnings } from './publishing-warnings.js';
import { PublishingErrors } from './publishing.errors.js';
import { SandboxRulesService } from './sandbox-rules.service.js';
import { onlyMakesDraft, planUpdate } from './update-plan.js';
import type { UpdatePlan } from './update-plan.js';

/** How often a write starts again because another one has replaced its base. */
const MAX_ATTEMPTS = 5;

/** Runs in the write's transaction, before anything else. It can refuse the write by throwing. */
export type Precondition = () => Promise<unknown>;

export interface CreationHooks {
  precondition?: Precondition;
  /** Adds to the new draft, in the transaction that creates it. */
  furnish?: (draft: Game) => Promise<void>;
}

class BaseReplaced extends Error {}

type Written = Pick<Outcome, 'game' | 'staged' | 'droppedVersions' | 'warnings'>;

/** Creates and updates Games. Each method validates first, with no lock, and then writes in one transaction. */
@Injectable()
export class PublishingService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly validHtml: ValidHtmlService,
    private readonly builds: BuildsService,
    private readonly files: FilesService,
    private readonly quotas: HtmlQuotasService,
    private readonly sandboxRules: SandboxRulesService,
    private readonly policy: PolicyService,
    private readonly accounts: AccountsService,
    private readonly games: GamesService,
    private readonly versions: VersionsService,
    private readonly stagedChanges: StagedChangesService,
    private readonly reviews: ReviewService,
    private readonly buyers: BuyersService,
    private readonly outcomes: OutcomesService,
    private readonly cover: ChosenCoverService,
  ) {}

  async create(
    actor: AccountActor,
    { slug, publish, ...metadata }: Omit<NewGame, 'html'>,
    build: GameBuild,
    { precondition, furnish }: CreationHooks = {},
  ): Promise<Outcome> {
    const { accountId: ownerId } = actor;
    const status = publish ? 'published' : 'draft';
    this.sandboxRules.assertMayUse(status, await this.accounts.findById(ownerId));
    // Checked again under the lock; this only spares the validator a call that cannot succeed.
    await this.quotas.assertBudgetLeft(ownerId, 'writes');
    const write = async (content: NewVersion) => {
      await precondition?.();
      const createdWith = actor.kind === 'agent' ? actor.credentialId : null;
      const draft = await this.games.create(
        { ...DEFAULT_METADATA, ...metadata, ownerId, createdWith },
        slug,
      );
      await this.versions.addLive(draft.id, content, { actor, kind: 'create' });
      await furnish?.(draft);
      const game = publish ? await this.reviews.submit(draft, { status }) : draft;
      return { game, warnings: [] };
    };
    const hasCover = Boolean(metadata.coverImageUrl);
    return this.builds.store(build, { ownerId, hasCover }, (content, report) =>
      this.commit(report, () => this.quotas.charge(ownerId, 'writes', () => write(content))),
    );
  }

  update(actor: AccountActor, update: GameUpdate): Promise<Outcome> {
    const { gameId, slug, html } = update;
    const change = html === undefined ? undefined : typedPage(html, this.settings.LIMIT_GAME_BYTES);
    return this.updateContent(actor, gameId ? { gameId } : { slug }, update, change);
  }

  /** Like `update`, with the page or files given as a change. */
  async updateContent(
    actor: AccountActor,
    reference: GameReference,
    update: GameUpdate,
    change?: ContentChange,
    precondition?: Precondition,
  ): Promise<Outcome> {
    const { game, owner } = await this.policy.authorize(actor, 'edit', reference);
    const plan = planUpdate(update, game, change !== undefined);
    this.sandboxRules.assertMayUse(plan.placement.status, owner);
    if (!change) {
      return this.commit(await this.checkStored(game, plan), () =>
        this.policy.change(actor, 'edit', { gameId: game.id }, (locked) =>
          this.apply(actor, locked, plan),
        ),
      );
    }
    await this.quotas.assertBudgetLeft(owner.id, budgetOf(change));
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      try {
        return await this.addVersion(actor, game, plan, change, precondition);
      } catch (error) {
        if (!(error instanceof BaseReplaced)) throw error;
      }
    }
    throw PublishingErrors.versionKeepsChanging();
  }

  private async addVersion(
    actor: AccountActor,
    before: Game,
    plan: UpdatePlan,
    change: ContentChange,
    precondition?: Precondition,
  ): Promise<Outcome> {
    const { id: gameId, ownerId } = before;
    const { extent, maxPageBytes } = change;
    const base = await this.versions.current(gameId, plan.stage);
    const build = await change.applyTo({ version: base, files: await this.files.contentsOf(base) });
    const hidesIndexedDb = keepsIndexedDbHidden(base, build);
    const write = (content: NewVersion) =>
      this.policy.change(actor, 'edit', { gameId }, async (game) => {
        await precondition?.();
        if (!isStillValid(change, base, await this.versions.current(gameId, plan.stage)))
          throw new BaseReplaced();
        // A new page over staged files of their own is as far behind the live Game as those files.
        const keepsStagedFiles =
          extent === 'page' && base.fileSet !== (await this.versions.live(gameId)).fileSet;
        const isPatch = extent === 'patch' || keepsStagedFiles;
        const written = await this.apply(actor, game, plan, {
          content: { ...content, hidesIndexedDb },
          isPatch,
        });
        if (hidesIndexedDb) written.warnings.push(Warnings.indexedDbHidden);
        return written;
      });
    const editedId = actor.accountId === ownerId ? undefined : gameId;
    const hasCover = await this.cover.exists(before, plan.metadata);
    return this.builds.store(
      build,
      { ownerId, gameId, maxPageBytes, hasCover },
      (content, report) =>
        this.commit(report, () =>
          this.quotas.charge(ownerId, budgetOf(change), () => write(content), editedId),
        ),
    );
  }

  /** Reads the outcome in the write's own transaction, so that a failed call has changed nothing. */
  private commit(validation: ValidationReport, write: () => Promise<Written>): Promise<Outcome> {
    return this.database.transaction(async () => {
      const written = await write();
      const { game, droppedVersions } = written;
      const staged = written.staged ?? (await this.stagedChanges.find(game.id));
      const state = await this.outcomes.stateOf(game, staged);
      const warnings = [...written.warnings];
      if (staged && !written.staged) warnings.push(Warnings.stagedWouldReplace(staged));
      else if (state.behindLive.length > 0)
        warnings.push(Warnings.stagedIsBehind(state.behindLive));
      if (state.review?.status === 'rejected') warnings.push(Warnings.stillRejected(state.review));
      if (droppedVersions) warnings.push(Warnings.droppedVersions(droppedVersions));
      return { ...written, ...state, validation, warnings };
    });
  }

  private async apply(
    actor: AccountActor,
    locked: Game,
    plan: UpdatePlan,
    added?: NewContent,
  ): Promise<Written> {
    if (plan.stage) {
      const requested = asRequested(locked, await this.reviews.find(locked.id));
      const staged = await this.stagedChanges.merge(requested, plan.metadata, added);
      return { game: locked, staged, warnings: [] };
    }
    const game = await this.reviews.submit(locked, { ...plan.metadata, ...plan.placement });
    const kind = added?.isPatch ? 'edit' : 'update';
    if (added) await this.versions.addLive(game.id, added.content, { actor, kind });
    return { game, warnings: await this.buyers.warningsAbout(locked, game) };
  }

  /** HTML that no longer passes must not stop a Creator from taking their Game down. */
  private async checkStored(game: Game, plan: UpdatePlan): Promise<ValidationReport> {
    const build = await this.files.buildOf(await this.versions.current(game.id, plan.stage));
    const known = { hasCover: await this.cover.exists(game, plan.metadata) };
    return onlyMakesDraft(plan, game)
      ? this.validHtml.report(build, known)
      : (await this.validHtml.require(build, undefined, known)).report;
  }
}
