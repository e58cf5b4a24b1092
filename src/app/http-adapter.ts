import { randomUUID } from 'node:crypto';
import fastifyCookie from '@fastify/cookie';
import fastifyStatic from '@fastify/static';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyRequest } from 'fastify';
import { SECOND } from '../platform/clock.js';
import type { Settings } from '../platform/config/settings.js';
import { parseBodies } from '../platform/http/request-bodies.js';
import { packageFile } from '../platform/package.js';
import { corsFor } from './cors.js';

/** Use it with Nest's `bodyParser: false`. */
export function createHttpAdapter(settings: Settings): FastifyAdapter {
  const adapter = new FastifyAdapter({
    trustProxy: proxyRule(settings.TRUST_PROXY),
    routerOptions: { ignoreTrailingSlash: true },
    genReqId: () => randomUUID(),
    requestTimeout: settings.LIMIT_REQUEST_SECONDS * SECOND,
    skipMiddie: true,
  });
  const fastify = adapter.getInstance();
  parseBodies(fastify, settings);
  adapter.enableCors({
    delegator: (request: FastifyRequest) => Promise.resolve(corsFor(request, settings)),
  });
  void fastify.register(fastifyCookie);
  // AssetsController has the route, so that it declares who may call it like any other.
  void fastify.register(fastifyStatic, {
    root: [packageFile('assets'), packageFile('dist/browser')],
    serve: false,
  });
  return adapter;
}

function proxyRule(setting: string): boolean | number | string {
  if (/^(true|false)$/i.test(setting)) return setting.toLowerCase() === 'true';
  return /^\d+$/.test(setting) ? Number(setting) : setting;
}
