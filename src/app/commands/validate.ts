import { GameValidator } from '../../modules/game-sdk/validation/game-validator.js';
import { RulesRunner } from '../../modules/rules/rules-runner.service.js';
import { AppError } from '../../platform/errors.js';
import { offlineSettings, printFindings, withLocalGame } from './game-file.js';

export async function validateFiles(paths: string[]): Promise<void> {
  const settings = offlineSettings();
  const runner = new RulesRunner(settings);
  const validator = new GameValidator(settings, runner);
  try {
    for (const path of paths) {
      const isOk = await withLocalGame(path, settings, async ({ build, warnings }) => {
        const { report } = await validator.validate(build);
        for (const warning of warnings) console.log(`${path}: warning: ${warning}`);
        printFindings(path, report);
        return report.ok;
      }).catch((error: unknown) => {
        const { message } = error as Error;
        console.error(
          error instanceof AppError
            ? `${path}: error: ${message.replace('Nothing was saved. ', '')}`
            : message,
        );
      });
      if (!isOk) process.exitCode = 1;
    }
  } finally {
    await Promise.all([validator, runner].map((part) => part.onApplicationShutdown()));
  }
}
