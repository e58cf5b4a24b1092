import { finished, Transform } from 'node:stream';
import type { Readable } from 'node:stream';
import { Semaphore, withTimeout } from 'async-mutex';
import type { FastifyRequest } from 'fastify';
import { SECOND } from '../clock.js';
import { overloaded } from '../errors.js';

/** Most bodies are smaller, and never wait behind an upload. */
const FREE_BYTES = 64 * 1024;
const LONGEST_WAIT = 5 * SECOND;

/** The semaphore's work grows with its size, so it does not count single bytes. */
const unitsOf = (bytes: number) => Math.ceil(bytes / FREE_BYTES);

/** Bounds the memory that request bodies take. One that finds no room waits unread, and briefly. */
export class BodyBudget {
  private readonly room;

  constructor(private readonly bytes: number) {
    this.room = withTimeout(new Semaphore(unitsOf(bytes)), LONGEST_WAIT, overloaded());
  }

  /** The body, which flows once there is room for `size`. The room is held until the answer. */
  admit({ raw, answered }: FastifyRequest, size: number): Readable {
    if (size <= FREE_BYTES) return raw;
    let received = 0;
    let reserved: Promise<void> | undefined;
    const gate = new Transform({
      transform: (chunk: Buffer, _encoding, pass) => {
        received += chunk.length;
        // Not sooner: a body of unknown length may be tiny, and a sender of nothing holds nothing.
        if (received > FREE_BYTES) reserved ??= this.reserve(size, answered);
        Promise.resolve(reserved).then(() => {
          pass(null, chunk);
        }, pass);
      },
    });
    finished(raw, (error) => error && gate.destroy(error));
    return raw.pipe(gate.on('error', () => undefined));
  }

  private async reserve(size: number, answered: Promise<unknown>): Promise<void> {
    const [, release] = await this.room.acquire(unitsOf(Math.min(size, this.bytes)));
    void answered.then(release);
  }
}
