import { Body, Controller, HttpCode, Injectable, Post, Req, UseGuards } from '@nestjs/common';
import type { CanActivate, ExecutionContext } from '@nestjs/common';
import { normalizeIp } from '@nestjs/throttler';
import { IsNumber, IsOptional, Min } from 'class-validator';
import type { FastifyRequest } from 'fastify';
import type { RequestOf, ResponseOf } from '../../../browser/player-api.js';
import { Allow } from '../../../platform/http/allow.decorator.js';
import { requestOf } from '../../../platform/http/request-of.js';
import { LocalLimits } from '../../../platform/rate-limits/local-limits.js';
import { PlayTicketsService } from '../access/play-tickets.service.js';
import type { Ticket } from '../access/play-tickets.service.js';
import { countRequest } from '../player-limits.js';
import { HeartbeatsService } from './heartbeats.service.js';

class TimeBody implements Record<keyof RequestOf<'time'>, unknown> {
  @Min(0)
  @IsNumber()
  seconds!: number;

  /** Checked later, because a refusal would end the play. */
  @IsOptional()
  observed: unknown;
}

type WithTicket = FastifyRequest & { ticket: Ticket; address: string };

@Injectable()
class SignedTicketGuard implements CanActivate {
  constructor(
    private readonly tickets: PlayTicketsService,
    private readonly limits: LocalLimits,
  ) {}

  canActivate(context: ExecutionContext): boolean {
    const request = requestOf(context) as WithTicket;
    request.ticket = this.tickets.read(request.headers['x-play-ticket']?.toString() ?? '');
    request.address = normalizeIp(request.ip);
    const { id: playId, gameId } = request.ticket;
    // The session has not been checked yet, so this must not count against the ticket's account.
    countRequest(this.limits, { playId, gameId, address: request.address });
    return true;
  }
}

/** Not a `@PlayerApi`, as a heartbeat asks the policy in the statement that stores it. */
@Controller('api/play')
@Allow('player')
@UseGuards(SignedTicketGuard)
export class HeartbeatsController {
  constructor(private readonly heartbeats: HeartbeatsService) {}

  @Post('time')
  @HttpCode(200)
  time(
    @Body() { seconds, observed }: TimeBody,
    @Req() { ticket, sessionHash = '', address }: WithTicket,
  ): Promise<ResponseOf<'time'>> {
    return this.heartbeats.take({ ...ticket, sessionHash, seconds }, observed, address);
  }
}
