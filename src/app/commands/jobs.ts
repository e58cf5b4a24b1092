import { Queue } from 'bullmq';
import type { Job } from 'bullmq';
import { IMAGES_QUEUE } from '../../modules/images/image-queue.service.js';
import { PLAYTESTS_QUEUE } from '../../modules/playtest/playtest-queue.service.js';
import { AUTOMATIC_RUNS_QUEUE } from '../../modules/playtest/worker/automatic-runs.queue.js';
import { COMPRESSION_QUEUE } from '../../platform/blobs/compression-queue.js';
import { assertDirectConnection } from '../../platform/database/assert-direct-connection.js';
import { assertSchemaIsCurrent } from '../../platform/database/schema.js';
import { StartupError } from '../../platform/errors.js';
import { chooseQueueBackend } from '../../platform/queue/backend.js';
import { SCHEDULED_JOBS_QUEUE } from '../../platform/queue/scheduled-jobs.processor.js';
import { assertRedisAnswers } from '../../platform/redis.js';
import { withResources } from '../with-resources.js';

const nameOf = ({ queueName, id }: Job) => `${queueName}/${id}`;

export function listFailedJobs(): Promise<void> {
  return withFailedJobs((jobs) => {
    for (const job of jobs) {
      const when = new Date(job.finishedOn ?? job.timestamp).toISOString();
      const reason = JSON.stringify(job.failedReason);
      console.log([nameOf(job), when, JSON.stringify(job.data), reason].join('\t'));
    }
    if (jobs.length === 0) console.error('No job has failed.');
  });
}

/** With no names, all of them. */
export function retryJobs(names: string[]): Promise<void> {
  return withFailedJobs(async (jobs) => {
    const unknown = names.find((name) => !jobs.map(nameOf).includes(name));
    if (unknown) {
      throw new StartupError(
        `${unknown} is no failed job. Name one from \`miradock jobs failed\`.`,
      );
    }
    const chosen = jobs.filter((job) => names.length === 0 || names.includes(nameOf(job)));
    for (const job of chosen) await job.retry();
    console.log(`Queued again: ${chosen.map(nameOf).join(' ') || 'none'}`);
  });
}

function withFailedJobs(command: (jobs: Job[]) => Promise<void> | void): Promise<void> {
  return withResources({ share: true }, async (resources) => {
    const { settings, dataSource, databaseUrl } = resources;
    await assertSchemaIsCurrent(dataSource);
    await assertDirectConnection(resources);
    await assertRedisAnswers(settings);
    const connection = chooseQueueBackend(settings, databaseUrl);
    const queues = [
      SCHEDULED_JOBS_QUEUE,
      IMAGES_QUEUE,
      PLAYTESTS_QUEUE,
      AUTOMATIC_RUNS_QUEUE,
      COMPRESSION_QUEUE,
    ].map((name) => new Queue(name, { connection }));
    try {
      await command((await Promise.all(queues.map((queue) => queue.getFailed()))).flat());
    } finally {
      await Promise.all(queues.map((queue) => queue.close()));
    }
  });
}
