import { Logger } from '@nestjs/common';
import { Redis } from 'ioredis';
import type { RedisOptions } from 'ioredis';

const logger = new Logger('Redis');

/** A connection that comes back by itself, and logs each outage once. */
export function connectRedis(
  url: string,
  options: Pick<RedisOptions, 'maxRetriesPerRequest' | 'commandTimeout'>,
): Redis {
  let isDown = false;
  return new Redis(url, options)
    .on('ready', () => (isDown = false))
    .on('error', (error: NodeJS.ErrnoException) => {
      if (!isDown) logger.error(`Cannot reach Redis: ${error.message || error.code}`);
      isDown = true;
    });
}
