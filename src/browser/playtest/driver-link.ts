import type { PageMessage, WorldCalls, WorldReply } from '../playtest-protocol.js';
import { SdkError } from '../sdk-error.js';
import { takeBinding } from './binding.js';

/** A playtest page's end of its channel to the driver. */
export class DriverLink {
  readonly send: (message: PageMessage) => void = takeBinding();
  private readonly waiting = new Map<number, (reply: WorldReply) => void>();
  private lastId = 0;

  async ask<Method extends keyof WorldCalls>(
    method: Method,
    ...args: Parameters<WorldCalls[Method]>
  ): Promise<Awaited<ReturnType<WorldCalls[Method]>>> {
    const id = ++this.lastId;
    const reply = await new Promise<WorldReply>((resolve) => {
      this.waiting.set(id, resolve);
      // JSON would turn an argument that was left out into null.
      this.send({ type: 'ask', id, method, args: args.filter((arg) => arg !== undefined) });
    });
    if ('refusal' in reply) throw new SdkError(reply.refusal.code, reply.refusal.message);
    return reply.value as Awaited<ReturnType<WorldCalls[Method]>>;
  }

  receive(id: number, reply: WorldReply): void {
    this.waiting.get(id)?.(reply);
    this.waiting.delete(id);
  }
}
