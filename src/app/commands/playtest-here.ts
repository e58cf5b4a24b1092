import { buffer } from 'node:stream/consumers';
import { ConsoleLogger, Logger } from '@nestjs/common';
import { inputJsonSchema } from '../../mcp/tools/json-schemas.js';
import { parseArguments } from '../../mcp/tools/parse-arguments.js';
import { GameDocuments } from '../../modules/game-sdk/document/game-documents.js';
import type { BuildFile, GameBuild } from '../../modules/game-sdk/files/game-build.js';
import { GameValidator } from '../../modules/game-sdk/validation/game-validator.js';
import { playtestArguments } from '../../modules/playtest/playtest-arguments.js';
import type { PlaytestArguments } from '../../modules/playtest/playtest-arguments.js';
import type { PlaytestResult } from '../../modules/playtest/playtest-report.js';
import { toResult } from '../../modules/playtest/playtest-result.js';
import { setupWithoutGame } from '../../modules/playtest/playtest-setup.js';
import { toTask } from '../../modules/playtest/playtest-task.js';
import { BrowsersService } from '../../modules/playtest/worker/browsers.service.js';
import { GameServer } from '../../modules/playtest/worker/game-server.js';
import { RulesRunner } from '../../modules/rules/rules-runner.service.js';
import type { Settings } from '../../platform/config/settings.js';
import { StartupError } from '../../platform/errors.js';
import { printFindings } from './game-file.js';

export interface Played {
  result: PlaytestResult;
  /** JPEG in base64. */
  images: string[];
}

/** Plays a Game in this machine's Chromium, as a worker would play HTML that is not stored. */
export async function playHere(
  path: string,
  build: GameBuild,
  given: object,
  settings: Settings,
): Promise<Played> {
  // Standard output is for the result alone.
  Logger.overrideLogger(new ConsoleLogger({ logLevels: ['error'] }));
  const parsed = parseArguments(given, playtestArguments, inputJsonSchema(playtestArguments));
  if (parsed.ignored.length > 0)
    console.error(`Ignored in the script: ${parsed.ignored.join(', ')}`);
  const args = parsed.args as PlaytestArguments;
  const task = toTask(args, build, setupWithoutGame(settings), settings);

  const browsers = new BrowsersService(
    settings,
    new GameServer(new GameDocuments(settings), settings),
  );
  if (!browsers.executablePath)
    throw new StartupError(
      'Chromium was not found. Install it or set CHROMIUM_PATH, or give a token to play on a server.',
    );
  const runner = new RulesRunner(settings);
  const validator = new GameValidator(settings, runner);
  try {
    const { report: validation, sanitized: html, rules } = await validator.validate(build);
    if (!validation.ok) {
      printFindings(path, { ...validation, warnings: [], info: [] });
      throw new StartupError('The Game was not played. Fix the errors above.');
    }
    const readFile = (wanted: string) =>
      buffer((build.files.find(({ hash }) => hash === wanted) as BuildFile).read());
    const outcome = await browsers.run({ ...task, rules }, { html, readFile });
    if ('failure' in outcome) throw new StartupError('Chromium failed, for the reason above.');
    return { result: toResult({ args, task, validation }, outcome, []), images: outcome.images };
  } finally {
    await Promise.all([validator, runner, browsers].map((part) => part.onApplicationShutdown()));
  }
}
