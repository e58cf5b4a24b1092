import { once } from 'node:events';
import { Logger } from '@nestjs/common';
import { Redis } from 'ioredis';
import type { RedisOptions } from 'ioredis';
import type { Settings } from './config/settings.js';
import { StartupError } from './errors.js';

const logger = new Logger('Redis');

/** A connection that comes back by itself, and logs each outage once. */
export function connectRedis(
  url: string,
  options: Pick<RedisOptions, 'maxRetriesPerRequest' | 'commandTimeout' | 'enableOfflineQueue'>,
): Redis {
  let isDown = false;
  return new Redis(url, options)
    .on('ready', () => (isDown = false))
    .on('error', (error: NodeJS.ErrnoException) => {
      if (!isDown) logger.error(`Cannot reach Redis: ${error.message || error.code}`);
      isDown = true;
    });
}

/** A wrong address should stop a rollout, and not show itself later as jobs that never run. */
export async function assertRedisAnswers({ REDIS_URL: url }: Settings): Promise<void> {
  if (!url) return;
  const redis = new Redis(url, { retryStrategy: null }).on('error', () => undefined);
  try {
    await once(redis, 'ready');
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    throw new StartupError(
      `Cannot connect to Redis (${message || code}). Check REDIS_URL, and that the server is running.`,
    );
  } finally {
    redis.disconnect();
  }
}
