import { GameValidator } from '../../modules/game-sdk/validation/game-validator.js';
import { loadSettings } from '../../platform/config/load-settings.js';
import { randomSecret } from '../../platform/secrets.js';
import { printFindings, readGameFile } from './game-file.js';

/** Needs no server, database or data folder. */
export async function validateFiles(paths: string[]): Promise<void> {
  const validator = new GameValidator(
    loadSettings({ ...process.env, NODE_ENV: '', APP_SECRET: randomSecret() }),
  );
  try {
    for (const path of paths) {
      const html = await readGameFile(path).catch((error: unknown) => {
        console.error((error as Error).message);
      });
      const report = html === undefined ? undefined : (await validator.validate(html)).report;
      if (report) printFindings(path, report);
      if (!report?.ok) process.exitCode = 1;
    }
  } finally {
    await validator.onApplicationShutdown();
  }
}
