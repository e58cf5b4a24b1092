import { Injectable } from '@nestjs/common';
import type { OnApplicationShutdown } from '@nestjs/common';
import { Piscina } from 'piscina';
import { Settings } from '../../../platform/config/settings.js';
import { assertNoTransaction } from '../../../platform/database/transaction.js';
import { callersClaim, FairShare } from '../../../platform/fair-share.js';
import { packageFile } from '../../../platform/package.js';
import { checkRules } from '../../rules/check-rules.js';
import { rulesIn } from '../../rules/rules-block.js';
import type { RulesBlock } from '../../rules/rules-block.js';
import { RulesRunner } from '../../rules/rules-runner.service.js';
import type { GameBuild } from '../files/game-build.js';
import { GameSdkErrors } from '../game-sdk.errors.js';
import { SDK_MEMBERS } from '../sdk-members.js';
import type { ValidationReport } from './report.js';
import type { ValidationRules } from './rules.js';
import { siblingsOf } from './siblings.js';
import { gaveUp } from './task.js';
import type { ValidationOutcome, ValidationTask } from './task.js';

export interface ValidatedGame {
  report: ValidationReport;
  /** UTF-8. Store it only when `report.ok` is true. */
  sanitized: Buffer;
  /** Null if the page has no rules. */
  rules: RulesBlock | null;
}

const RETRY_AFTER_SECONDS = 2;
/** Stopping a run costs its thread, so a run whose caller has gone gets this long to end by itself. */
const GRACE_MS = 1000;

/** Validates and sanitizes Games on worker threads, within the configured limits. */
@Injectable()
export class GameValidator implements OnApplicationShutdown {
  private readonly rules: ValidationRules;
  private readonly pool: Piscina<ValidationTask, ValidationOutcome>;
  private readonly threads: FairShare;

  constructor(
    private readonly settings: Settings,
    private readonly runner: RulesRunner,
  ) {
    this.rules = {
      maxBytes: settings.LIMIT_GAME_BYTES,
      maxRulesBytes: settings.LIMIT_RULES_BYTES,
      maxDepth: settings.LIMIT_HTML_DEPTH,
      cdnHosts: settings.GAME_CDN_HOSTS,
      servedOverHttps: /^https:/i.test(settings.PUBLIC_URL),
      hasOwnOrigin: settings.GAMES_DOMAIN !== undefined,
      sdkMembers: SDK_MEMBERS,
    };
    this.threads = new FairShare({
      capacity: settings.VALIDATION_THREADS,
      maxWaiting: settings.LIMIT_VALIDATION_QUEUE,
      refusal: () => GameSdkErrors.validatorBusy({ seconds: RETRY_AFTER_SECONDS }),
    });
    this.pool = new Piscina({
      filename: packageFile('dist/src/modules/game-sdk/validation/validation.worker.js'),
      minThreads: 1,
      maxThreads: settings.VALIDATION_THREADS,
      idleTimeout: 60_000,
      // Piscina tries `require` first. Node aborts the process if a thread is stopped while that links a module.
      execArgv: ['--no-experimental-require-module'],
      resourceLimits: {
        maxOldGenerationSizeMb: settings.LIMIT_VALIDATION_MEMORY_MIB,
        // A large young generation lets a script's syntax tree be collected there. Promoting it
        // would take a third of the time.
        maxYoungGenerationSizeMb: 0.75 * settings.LIMIT_VALIDATION_MEMORY_MIB,
      },
    });
  }

  /** By default, the page's size limit depends on whether the build is an upload. */
  async validate(build: GameBuild, maxPageBytes?: number): Promise<ValidatedGame> {
    assertNoTransaction('Validating a Game');
    const claim = callersClaim();
    const { report, sanitized, rulesPlace } = await this.threads.use(claim, () =>
      this.runOnThread(build, maxPageBytes ?? this.pageLimitOf(build), claim.signal),
    );
    const { buffer, byteOffset, byteLength } = sanitized;
    const page = Buffer.from(buffer, byteOffset, byteLength);
    const validated = { report, sanitized: page, rules: null };
    if (!rulesPlace || report.errors.some(({ code }) => code === 'rules_invalid')) return validated;

    const checked = await checkRules(this.runner.runFor(), rulesIn(page, rulesPlace), new Date());
    if (!('fault' in checked)) return { ...validated, rules: { ...rulesPlace, ...checked } };
    const { message, line = rulesPlace.line } = checked.fault;
    const file = build.files.length > 0 ? { file: build.pagePath } : {};
    const errors = [...report.errors, { code: 'rules_invalid', message, ...file, line }];
    return { ...validated, report: { ...report, ok: false, errors } };
  }

  pageLimitOf({ isUpload }: Pick<GameBuild, 'isUpload'>): number {
    return isUpload ? this.settings.LIMIT_UPLOADED_PAGE_BYTES : this.settings.LIMIT_GAME_BYTES;
  }

  async onApplicationShutdown(): Promise<void> {
    await this.pool.close();
  }

  private async runOnThread(
    build: GameBuild,
    maxBytes: number,
    caller?: AbortSignal,
  ): Promise<ValidationOutcome> {
    const { LIMIT_VALIDATION_SECONDS: seconds, LIMIT_VALIDATION_MEMORY_MIB: mib } = this.settings;
    const stop = new AbortController();
    const watch = setInterval(() => {
      if (caller?.aborted) stop.abort();
    }, GRACE_MS);
    try {
      const task = {
        html: build.html,
        siblings: await siblingsOf(build),
        rules: { ...this.rules, maxBytes },
        timeoutMs: seconds * 1000,
      };
      return await this.pool.run(task, { signal: stop.signal });
    } catch (error) {
      caller?.throwIfAborted();
      if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      return gaveUp('memory_limit', `${mib} MiB of memory`);
    } finally {
      clearInterval(watch);
    }
  }
}
