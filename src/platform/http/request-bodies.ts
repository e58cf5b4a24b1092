import { parse as parseForm } from 'node:querystring';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import getRawBody from 'raw-body';
import { AppError } from '../errors.js';
import { formatBytes } from '../text.js';
import { parseMultipart } from './multipart.js';

// The validation pipe recurses, and is quadratic in an object's names. No route takes nearly this much.
const DEEPEST_BODY = 16;
const MOST_NAMES = 100;
const MOST_VALUES = 25_000;

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The route calls `readBody` itself, once its guards know who is sending. */
    readsOwnBody?: boolean;
  }
}

export class BodyTooLarge extends AppError {
  constructor(limit: number, advice = 'Send less.') {
    super('bad_request', `The request body is over the limit of ${formatBytes(limit)}. ${advice}`, {
      limit_bytes: limit,
    });
  }
}

export async function readBody({ raw, headers }: FastifyRequest, limit: number): Promise<Buffer> {
  try {
    return await getRawBody(raw, { limit, length: headers['content-length'] });
  } catch (error) {
    // Discard the rest, or a client that is still sending never gets to read the refusal.
    raw.resume();
    if ((error as getRawBody.RawBodyError).type === 'entity.too.large')
      throw new BodyTooLarge(limit);
    throw new AppError('bad_request', 'The request body was cut off. Send it again.');
  }
}

export function parseJson(body: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch (error) {
    throw new AppError('bad_request', `The request body is not JSON: ${(error as Error).message}`);
  }
}

/** Reads a form, or else JSON. */
export async function readParsedBody(request: FastifyRequest, limit: number): Promise<unknown> {
  const body = await readBody(request, limit);
  const type = request.headers['content-type'] ?? '';
  const parsed = type.startsWith('application/x-www-form-urlencoded')
    ? { ...parseForm(body.toString()) }
    : type.startsWith('multipart/form-data')
      ? await parseMultipart(body, type)
      : parseJson(body);
  assertPlain(parsed, DEEPEST_BODY, { values: MOST_VALUES });
  return parsed;
}

function assertPlain(value: unknown, depth: number, room: { values: number }): void {
  if (typeof value !== 'object' || value === null) return;
  const size = Array.isArray(value) ? value.length : Object.keys(value).length;
  room.values -= size;
  if (depth === 0 || room.values < 0 || (size > MOST_NAMES && !Array.isArray(value))) {
    throw new AppError(
      'bad_request',
      `A request body can have ${DEEPEST_BODY} levels, ${MOST_NAMES} names in an object and ${MOST_VALUES} values in all. Send less.`,
    );
  }
  for (const member of Object.values(value)) assertPlain(member, depth - 1, room);
}

/** Replaces Fastify's parsers, which would read every body before any guard has run. */
export function parseBodies(fastify: FastifyInstance, limit: number): void {
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', async (request: FastifyRequest) =>
    request.routeOptions.config.readsOwnBody ? undefined : readParsedBody(request, limit),
  );
}
