import { once } from 'node:events';
import { Logger } from '@nestjs/common';
import type { INestApplication, INestApplicationContext, Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { SocketServerAdapter } from '../../modules/rooms/gateway/socket-server.adapter.js';
import { assertSchemaIsCurrent, migrate } from '../../platform/database/schema.js';
import { StartupError } from '../../platform/errors.js';
import type { Resources } from '../../platform/platform.module.js';
import { ApiModule } from '../api.module.js';
import { createHttpAdapter } from '../http-adapter.js';
import { AppLogger } from '../logger.js';
import { RootModule } from '../root.module.js';
import { withResources } from '../with-resources.js';
import { welcomeFirstAdmin } from './first-start.js';

/** Loaded on demand, so that an API process holds no image decoder. */
const workerModule = async () => (await import('../worker.module.js')).WorkerModule;

export function serve(): Promise<void> {
  return withResources({ share: false }, async (resources) => {
    await migrate(resources.dataSource);
    const app = await createHttpApp(resources, [ApiModule, await workerModule()]);
    await runUntilStopped(app, async () => {
      await listen(app, resources);
      if (!resources.settings.isProduction) await welcomeFirstAdmin(app);
    });
  });
}

export function api(): Promise<void> {
  return withResources({ share: true }, async (resources) => {
    await assertSchemaIsCurrent(resources.dataSource);
    const app = await createHttpApp(resources, [ApiModule]);
    await runUntilStopped(app, () => listen(app, resources));
  });
}

export function worker(): Promise<void> {
  return withResources({ share: true }, async (resources) => {
    await assertSchemaIsCurrent(resources.dataSource);
    const app = await NestFactory.createApplicationContext(
      RootModule.of(resources, [await workerModule()]),
      {
        logger: new AppLogger(resources.settings),
      },
    );
    await runUntilStopped(app, () => {
      new Logger('Worker').log('Waiting for jobs');
    });
  });
}

async function createHttpApp(resources: Resources, roles: Type[]): Promise<INestApplication> {
  const app = await NestFactory.create(
    RootModule.of(resources, roles),
    createHttpAdapter(resources.settings),
    {
      logger: new AppLogger(resources.settings),
      bodyParser: false,
    },
  );
  return app.useWebSocketAdapter(new SocketServerAdapter(app));
}

async function listen(app: INestApplication, { settings }: Resources): Promise<void> {
  const { HOST, PORT, PUBLIC_URL } = settings;
  await app.init();
  try {
    await app.listen(PORT, HOST);
  } catch (error) {
    throw new StartupError(
      `Cannot listen on ${HOST}:${PORT} (${(error as Error).message}). Set another PORT or HOST.`,
    );
  }
  new Logger('Api').log(`Listening at ${PUBLIC_URL}`);
}

async function runUntilStopped(
  app: INestApplicationContext,
  start: () => Promise<void> | void,
): Promise<void> {
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  // npm passes on the signal that the terminal has already sent, and the second must not kill.
  process.on('SIGINT', () => undefined);
  try {
    await start();
    await stopped;
  } finally {
    await app.close();
  }
}
