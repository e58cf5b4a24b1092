// Loaded before the built `miradock api`. It lets a test set the clock and run the worker's jobs.
import 'reflect-metadata';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  const built = (path) => import(`../../dist/src/${path}.js`);
  const { NestFactory } = await import('@nestjs/core');
  const { Clock } = await built('platform/clock');
  const { CountingService } = await built('modules/insights/counting.service');
  const { PlayUpkeepService } = await built('modules/plays/activity/play-upkeep.service');

  let now = Number(process.env.STEERED_NOW);
  Clock.prototype.now = () => new Date(now);

  let app;
  const create = NestFactory.create.bind(NestFactory);
  NestFactory.create = async (...args) => (app = await create(...args));

  const orders = {
    setClock: (time) => void (now = time),
    count: () => app.get(CountingService).countAll(),
    async upkeep() {
      await app.get(PlayUpkeepService).addUpChanges();
      await app.get(PlayUpkeepService).deleteExpired();
    },
  };
  createServer(async (request, response) => {
    try {
      const [order, value] = await json(request);
      await orders[order](value);
      response.end();
    } catch (error) {
      response.writeHead(500).end(error.stack);
    }
  })
    .listen(Number(process.env.STEERED_PORT), '127.0.0.1')
    .unref();
}
