import { Server, ServerError } from '../host/server.js';
import type { Likes } from '../player-api.js';
import type { Item } from './items.js';

export const SEND_TIMEOUT_MS = 10_000;

/** What the server answered that a page may want to show. */
export interface Receipt {
  likes?: Likes;
  periodEnded?: boolean;
}

/** Sends one person's items through the player API. Each call is safe to repeat. */
export class Courier {
  constructor(
    private readonly accountId: string | null,
    /** A client for each Game. A play page starts with its own. */
    private readonly servers = new Map<string, Server>(),
    /** A preview or an embed must keep to its own ticket, as a new one would be a play page's. */
    private readonly keepsTicket = false,
  ) {}

  async deliver(item: Item): Promise<Receipt> {
    const server = this.servers.get(item.gameId) ?? (await this.connect(item.gameId));
    try {
      return await send(server, item);
    } catch (error) {
      // The ticket may only have expired, so the next attempt asks for a new one.
      const isEnded = error instanceof ServerError && error.code === 'unauthorized';
      if (isEnded && !this.keepsTicket) this.servers.delete(item.gameId);
      throw error;
    }
  }

  private async connect(gameId: string): Promise<Server> {
    const request = { gameId, accountId: this.accountId };
    const { ticket } = await new Server('')
      .call('ticket', request, SEND_TIMEOUT_MS)
      .catch((error: unknown) => {
        // During an upgrade, an older process does not know this route.
        const isUnknown = error instanceof ServerError && error.code === 'not_found';
        throw isUnknown ? new ServerError('offline', error.message) : error;
      });
    if (!ticket) throw new ServerError('forbidden', 'The Game is gone, or is closed to you.');
    const server = new Server(ticket);
    this.servers.set(gameId, server);
    return server;
  }
}

async function send(server: Server, item: Item): Promise<Receipt> {
  switch (item.kind) {
    case 'like':
      return { likes: await server.call('like', { liked: item.liked }, SEND_TIMEOUT_MS) };
    case 'report':
      await server.call('reports/send', { ...item.report, key: item.id }, SEND_TIMEOUT_MS);
      return {};
    case 'unlock':
      await server
        .call('achievements/unlock', { key: item.key }, SEND_TIMEOUT_MS)
        .catch((error: unknown) => {
          // One that only rules may grant is refused here, and comes with its match instead.
          const isRulesOnly = error instanceof ServerError && error.code === 'validation_error';
          if (!item.isFromRules || !isRulesOnly) throw error;
        });
      return {};
    case 'score': {
      const { boardId, score, madeAt, guestTicket } = item;
      // Adopting keeps the score's place in a tie. Submitting covers one that was never held.
      if (guestTicket) await server.call('boards/adopt', { guestTicket }, SEND_TIMEOUT_MS);
      return server.call('boards/submit', { boardId, score, madeAt }, SEND_TIMEOUT_MS);
    }
  }
}
