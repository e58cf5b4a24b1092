import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { personOrGuest } from '../../platform/actor.js';
import { Clock } from '../../platform/clock.js';
import type { Account } from '../accounts/account.entity.js';
import type { Game } from '../games/game.entity.js';
import { PolicyService } from '../policy/policy.service.js';
import { HoldersService } from './holders.service.js';
import { MatchesReadModel } from './matches.read-model.js';

export interface AwaitedTurn {
  game: Game;
  code: string;
  others: string[];
  deadline: Date | null;
}

/** The matches in which others wait for a visitor, in the Games that the visitor may still play. */
@Injectable()
export class YourTurnService {
  constructor(
    private readonly clock: Clock,
    private readonly policy: PolicyService,
    private readonly holders: HoldersService,
    private readonly readModel: MatchesReadModel,
  ) {}

  /** The one that has waited longest comes first. */
  async list(reply: FastifyReply, account: Account | null): Promise<AwaitedTurn[]> {
    const holder = await this.holders.ofVisitor(reply, account?.id);
    const matches = holder ? await this.readModel.awaiting(holder) : [];
    const turns = await Promise.all(
      matches.reverse().map(async ({ gameId, code, seats, me, deadline }) => {
        const access = await this.policy.accessTo(personOrGuest(account), { id: gameId });
        if (!access?.allows('play') || (deadline && deadline <= this.clock.now())) return [];
        const others = seats.filter(({ number }) => number !== me).map((seat) => seat.displayName);
        return { game: access.game, code, others, deadline };
      }),
    );
    return turns.flat();
  }
}
