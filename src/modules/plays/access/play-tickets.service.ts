import { Injectable } from '@nestjs/common';
import { Signer } from '../../../platform/signer.js';
import type { Purpose } from '../../../platform/signer.js';
import { PlayErrors } from '../plays.errors.js';
import { PlayAccessService } from './play-access.service.js';
import type { Play } from './play.js';

export interface Ticket extends Pick<
  Play,
  'id' | 'versionId' | 'isPinned' | 'isEmbedded' | 'preview' | 'player' | 'credentialId'
> {
  gameId: string;
  accountId?: string;
  openedAt: number;
}

const TICKET: Purpose<Ticket> = { name: 'play ticket' };

/** A ticket says which Game, version and player a call is for. It never leaves the host page. */
@Injectable()
export class PlayTicketsService {
  constructor(
    private readonly signer: Signer,
    private readonly playAccess: PlayAccessService,
  ) {}

  issue({ game, access, account, openedAt, ...play }: Play, expiresAt: Date): string {
    const ticket = {
      ...play,
      gameId: game.id,
      accountId: account?.id,
      openedAt: openedAt.getTime(),
    };
    return this.signer.sign(TICKET, ticket, expiresAt);
  }

  /** Checks only that this server signed it, and that it has not expired. */
  read(token: string): Ticket {
    const ticket = this.signer.verify(TICKET, token);
    if (!ticket) throw PlayErrors.playEnded();
    return ticket;
  }

  /** The play that a ticket stands for, if the browser with this session may still go on with it. */
  async redeem(token: string, sessionHash = ''): Promise<Play> {
    const ticket = this.read(token);
    const access = await this.playAccess.require({ ...ticket, sessionHash });
    const { gameId, accountId, openedAt, ...play } = ticket;
    const account = accountId ? { id: accountId } : null;
    return { ...play, game: access.game, access, account, openedAt: new Date(openedAt) };
  }

  /**
   * Reads a guest's ticket for the same Game as `play`, to carry their play over after sign-in. An
   * embed's play passes only to another embed's.
   */
  guestPlayId(token: string, play: Play): string | null {
    const ticket = this.signer.verify(TICKET, token);
    const isAlike = ticket?.gameId === play.game.id && ticket.isEmbedded === play.isEmbedded;
    return isAlike && ticket.player.isGuest ? ticket.id : null;
  }
}
