import { Injectable } from '@nestjs/common';
import { normalizeIp } from '@nestjs/throttler';
import type { FastifyReply } from 'fastify';
import { DAY, SECOND } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { siteCookie } from '../../platform/http/site-cookie.js';
import { hashSecret, randomSecret } from '../../platform/secrets.js';
import { Signer } from '../../platform/signer.js';
import type { Play } from '../plays/access/play.js';
import { GuestSeatsService } from './guest-seats.service.js';
import type { Holder } from './holder.js';

/** The longest that browsers keep a cookie. */
const COOKIE_LIFE = 400 * DAY;
const MIN_SECRET_LENGTH = 16;

/** Says who a browser is, in matches. A guest is known by a cookie, which is set when they first enter one. */
@Injectable()
export class HoldersService {
  private readonly cookie;

  constructor(
    private readonly signer: Signer,
    private readonly guestSeats: GuestSeatsService,
    settings: Settings,
  ) {
    this.cookie = siteCookie('miradock-guest', settings);
  }

  /** An account takes over the matches that this browser had as a guest. Undefined for a guest with none. */
  async ofVisitor(reply: FastifyReply, accountId?: string): Promise<string | undefined> {
    const secret = reply.request.cookies[this.cookie.name];
    const guest = secret && hashSecret(secret);
    if (accountId && guest && (await this.guestSeats.adopt(guest, accountId)))
      reply.clearCookie(this.cookie.name, this.cookie.options);
    return accountId ?? guest;
  }

  /** In a preview each tab is a player, so that one person can play every seat. */
  async idIn(play: Play, reply: FastifyReply, tab = ''): Promise<string> {
    if (play.preview) return `${play.player.id} ${hashSecret(`${play.versionId} ${tab}`)}`;
    // An embed gets no cookie, so its page keeps a secret of its own, and sends it as its tab.
    if (play.isEmbedded)
      return hashSecret(`embed ${tab.length < MIN_SECRET_LENGTH ? randomSecret() : tab}`);
    return (await this.ofVisitor(reply, play.account?.id)) ?? '';
  }

  async entering(play: Play, reply: FastifyReply, tab?: string): Promise<Holder> {
    const accountId = play.preview ? null : (play.account?.id ?? null);
    const place = `${normalizeIp(reply.request.ip)} ${play.game.id}`;
    const address = accountId ? null : this.signer.digest('match address', place);
    if (accountId ?? play.preview ?? play.isEmbedded)
      return { id: await this.idIn(play, reply, tab), accountId, address };

    const given = reply.request.cookies[this.cookie.name] ?? '';
    const secret = /^[\da-f]{64}$/.test(given) ? given : randomSecret();
    reply.setCookie(this.cookie.name, secret, {
      ...this.cookie.options,
      maxAge: COOKIE_LIFE / SECOND,
    });
    return { id: hashSecret(secret), accountId, address };
  }
}
