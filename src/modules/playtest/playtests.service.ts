import { Injectable } from '@nestjs/common';
import type { AccountActor } from '../../platform/actor.js';
import { Settings } from '../../platform/config/settings.js';
import { oneFileBuild, withTypedPage } from '../game-sdk/files/game-build.js';
import { ValidHtmlService } from '../game-sdk/valid-html.service.js';
import { ScreenshotsService } from '../images/screenshots.service.js';
import { PolicyService } from '../policy/policy.service.js';
import { FilesService } from '../versions/files/files.service.js';
import { HistoryService } from '../versions/history.service.js';
import { StagedChangesService } from '../versions/staged-changes.service.js';
import type { PlaytestArguments } from './playtest-arguments.js';
import { PlaytestQueue } from './playtest-queue.service.js';
import { toResult } from './playtest-result.js';
import { toTask } from './playtest-task.js';
import type { PlaytestTask } from './playtest-task.js';
import { PlaytestErrors } from './playtest.errors.js';
import { SetupsService } from './setups.service.js';

/** A worker of release 0.1 would skip the rest of any other task, and call it ok. */
const suitsOldWorker = ({
  script,
  others,
  saves,
  entitlements,
  isGuest,
  date,
  seed,
  rules,
}: PlaytestTask) =>
  script.every(
    ({ action, text }) => ['key', 'tap', 'wait', 'screenshot'].includes(action) && !text,
  ) &&
  ![others, saves, entitlements].some((list) => list?.length) &&
  !isGuest &&
  !rules &&
  (date ?? seed) === undefined;

/** Runs in the API. It finds what the caller wants to play, and has a worker play it. */
@Injectable()
export class PlaytestsService {
  constructor(
    private readonly settings: Settings,
    private readonly queue: PlaytestQueue,
    private readonly validHtml: ValidHtmlService,
    private readonly policy: PolicyService,
    private readonly history: HistoryService,
    private readonly files: FilesService,
    private readonly stagedChanges: StagedChangesService,
    private readonly setups: SetupsService,
    private readonly screenshots: ScreenshotsService,
  ) {}

  async run(actor: AccountActor, args: PlaytestArguments) {
    const { game, build, html, rules, report, versionId } = await this.subjectOf(actor, args);
    const setup = { ...(await this.setups.of(game)), params: args.params };
    const task = { ...toTask(args, build, setup, this.settings), rules };
    const outcome = await this.queue.run(game?.ownerId ?? actor.accountId, task, html);
    if ('failure' in outcome) throw PlaytestErrors.browserFailed({ failure: outcome.failure });
    if (!outcome.others && !suitsOldWorker(task)) throw PlaytestErrors.workerOutdated();
    const urls = await this.screenshots.keep(
      { accountId: actor.accountId, gameId: game?.id },
      outcome.images.map((image) => Buffer.from(image, 'base64')),
    );
    const result = toResult({ args, task, validation: report }, outcome, urls);
    return { result: { ...result, versionId }, images: outcome.images };
  }

  private async subjectOf(actor: AccountActor, { html, version, gameId, slug }: PlaytestArguments) {
    const reference = { gameId, slug };
    if (html !== undefined) {
      // New HTML for a Game runs with the files of the version that was named.
      const stored =
        (gameId ?? slug) ? await this.history.read(actor, reference, version) : undefined;
      const files = stored ? await this.files.contentsOf(stored.version) : [];
      if (files.length > 0) await this.policy.authorize(actor, 'playtest', reference);
      const build = stored ? withTypedPage(html, stored.version, files) : oneFileBuild(html);
      const { sanitized, report, rules } = await this.validHtml.require(
        build,
        this.settings.LIMIT_GAME_BYTES,
      );
      return { game: stored?.game, build, html: sanitized, rules, report };
    }
    await this.policy.authorize(actor, 'playtest', reference);
    const stored = await this.history.read(actor, reference, version);
    const staged = version === 'staged' ? await this.stagedChanges.find(stored.game.id) : null;
    const build = await this.files.buildOf(stored.version);
    return {
      game: { ...stored.game, ...staged?.metadata },
      build,
      html: build.html,
      rules: stored.version.rules,
      report: await this.validHtml.report(build),
      versionId: stored.version.id,
    };
  }
}
