import { Injectable, Logger } from '@nestjs/common';
import type { OnApplicationShutdown } from '@nestjs/common';
import { MINUTE, SECOND } from '../../../platform/clock.js';
import { Settings } from '../../../platform/config/settings.js';

import { rulesIn } from '../../rules/rules-block.js';
import { ruleLimitsOf } from '../../rules/rules-threads.js';
import type { PlaytestOutcome } from '../playtest-report.js';
import { roomLimitsOf } from '../playtest-setup.js';
import { longestScriptMs, plansOf } from '../playtest-task.js';
import type { PlaytestTask } from '../playtest-task.js';
import { diagnose } from './diagnose.js';
import { DriverProcess } from './driver-process.js';
import { findChromium } from './find-chromium.js';
import { GameServer } from './game-server.js';
import type { GameSource } from './game-server.js';

const KEPT_WARM = 5 * MINUTE;
/** The share of the time limit that loading and the script may take together. */
const PLANNED_SHARE = 0.8;
/** A script that is still running then is stopped, while there is time for its last screenshots. */
const SCRIPT_SHARE = 0.92;

/** Runs playtests, and keeps a browser warm between them. */
@Injectable()
export class BrowsersService implements OnApplicationShutdown {
  /** The path of Chromium. Undefined on a worker that runs no playtests. */
  readonly executablePath: string | undefined;
  private readonly idle = new Map<DriverProcess, NodeJS.Timeout>();

  constructor(
    private readonly settings: Settings,
    private readonly server: GameServer,
  ) {
    this.executablePath =
      settings.PLAYTEST_CONCURRENCY > 0 ? findChromium(settings.CHROMIUM_PATH) : undefined;
  }

  /** `signal` ends the run as its time limit would. */
  async run(
    task: PlaytestTask,
    source: GameSource,
    signal?: AbortSignal,
  ): Promise<PlaytestOutcome> {
    const { LIMIT_PLAYTEST_SECONDS: seconds, LIMIT_PLAYTEST_MEMORY_MIB: mebibytes } = this.settings;
    const { files = [], ...rest } = task;
    const { gameUrl } = this.server;
    const scriptMs = task.isFast ? 0 : longestScriptMs(plansOf(task));
    const maxFilesMs = Math.min(
      (seconds * SECOND) / 2,
      PLANNED_SHARE * seconds * SECOND - scriptMs,
    );

    const driver = await this.takeDriver();
    const run = await driver.run(
      {
        ...rest,
        type: 'task',
        gameUrl,
        hasFiles: files.length > 0,
        roomLimits: task.setup.roomLimits ?? roomLimitsOf(this.settings),
        ruleLimits: ruleLimitsOf(this.settings),
        rulesSource: task.rules ? rulesIn(source.html, task.rules) : undefined,
        maxFilesMs,
        deadline: Date.now() + SCRIPT_SHARE * seconds * SECOND,
      },
      this.server.serving(task, source),
      { seconds, mebibytes, signal },
    );
    if (driver.isAlive)
      this.idle.set(
        driver,
        setTimeout(() => void this.retire(driver), KEPT_WARM),
      );
    if (run.ending.cause !== 'fault') return diagnose(run, task, this.settings);
    new Logger('Playtest').error(run.ending.message);
    return {
      failure:
        "The worker's browser failed, through no fault of the Game. Try again; if it keeps failing, the operator should read the worker's log.",
    };
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([...this.idle.keys()].map((driver) => this.retire(driver)));
  }

  private async takeDriver(): Promise<DriverProcess> {
    for (const [driver, timer] of this.idle) {
      clearTimeout(timer);
      this.idle.delete(driver);
      if (driver.isAlive) return driver;
      await driver.kill();
    }
    const { GAME_CDN_HOSTS: cdnHosts, LIMIT_PLAYTEST_MEMORY_MIB: mebibytes } = this.settings;
    return new DriverProcess({
      executablePath: this.executablePath ?? '',
      cdnHosts,
      heapMib: Math.floor(mebibytes / 2),
    });
  }

  private async retire(driver: DriverProcess): Promise<void> {
    clearTimeout(this.idle.get(driver));
    this.idle.delete(driver);
    await driver.kill();
  }
}
