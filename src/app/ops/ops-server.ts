import { Injectable } from '@nestjs/common';
import type { OnApplicationShutdown } from '@nestjs/common';
import fastify from 'fastify';
import type { FastifyInstance } from 'fastify';
import { Settings } from '../../platform/config/settings.js';
import { StartupError } from '../../platform/errors.js';
import { Metrics } from '../../platform/metrics.js';
import { Gauges } from './gauges.js';
import { Readiness } from './readiness.js';

/** For whoever can reach OPS_PORT, which no proxy should. A worker has no other port. */
@Injectable()
export class OpsServer implements OnApplicationShutdown {
  private server: FastifyInstance | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly readiness: Readiness,
    private readonly metrics: Metrics,
    private readonly gauges: Gauges,
  ) {}

  async listen(): Promise<void> {
    const { HOST: host, OPS_PORT: port } = this.settings;
    if (port === undefined) return;
    const { registry } = this.metrics;
    this.gauges.register();
    this.server = fastify({ forceCloseConnections: true })
      .get('/healthz', () => ({ status: 'ok' }))
      .get('/readyz', async (_request, reply) => {
        const { httpStatus, status } = await this.readiness.check();
        return reply.status(httpStatus).send({ status });
      })
      .get('/metrics', async (_request, reply) =>
        reply.type(registry.contentType).send(await registry.metrics()),
      );
    await this.server.listen({ host, port }).catch((error: unknown) => {
      throw new StartupError(
        `Cannot listen on ${host}:${port} (${(error as Error).message}). Set another OPS_PORT.`,
      );
    });
  }

  async onApplicationShutdown(): Promise<void> {
    await this.server?.close();
  }
}
