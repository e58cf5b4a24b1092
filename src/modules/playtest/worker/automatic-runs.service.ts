import { Injectable } from '@nestjs/common';
import type { Game } from '../../games/game.entity.js';
import { FilesService } from '../../versions/files/files.service.js';
import type { Version } from '../../versions/version.entity.js';
import { PlaytestQueue } from '../playtest-queue.service.js';
import type { FinishedPlaytest } from '../playtest-report.js';
import type { PlayerPlan } from '../playtest-task.js';
import { SetupsService } from '../setups.service.js';

/** Runs a version when nobody has asked, behind every playtest that somebody waits for. */
@Injectable()
export class AutomaticRunsService {
  constructor(
    private readonly files: FilesService,
    private readonly playtests: PlaytestQueue,
    private readonly setups: SetupsService,
  ) {}

  /** Throws if the browser itself fails, so that the job is tried again. */
  async run(game: Game, version: Version, plan: PlayerPlan): Promise<FinishedPlaytest> {
    const { html, pagePath, files } = await this.files.buildOf(version);
    // The shop may be closed, and a price on a cover would outlive the next change of it.
    const setup = { ...(await this.setups.of(game)), offers: [] };
    const task = { ...plan, setup, pagePath, files, rules: version.rules };
    const outcome = await this.playtests.runInBackground(game.ownerId, task, html);
    if ('failure' in outcome) throw new Error(outcome.failure);
    return outcome;
  }
}
