import { Injectable } from '@nestjs/common';
import type { CanActivate, ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { Settings } from '../../platform/config/settings.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import type { Audience } from '../../platform/http/allow.decorator.js';
import { requestOf } from '../../platform/http/request-of.js';
import { chargeTo } from '../../platform/request-context.js';
import { AuthErrors } from './auth.errors.js';
import { isFromOwnPages, mayBeSandboxedEmbed } from './cross-site.js';
import { SessionsService } from './sessions/sessions.service.js';

/** Holds every route to its `@Allow`. */
@Injectable()
export class RouteAccessGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly settings: Settings,
    private readonly sessions: SessionsService,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const targets = [context.getHandler(), context.getClass()];
    const audience = this.reflector.getAllAndOverride<Audience | undefined>(Allow, targets);
    if (audience === undefined) return false;
    // The others read no cookie, so there is nothing for another site to borrow.
    if (!['anyone', 'player', 'signed-in', 'admin'].includes(audience)) return true;

    const request = requestOf(context);
    if (audience === 'player' && mayBeSandboxedEmbed(request.headers)) return true;
    const onlyReads = request.method === 'GET' || request.method === 'HEAD';
    if (!onlyReads && !isFromOwnPages(request.headers, this.settings.PUBLIC_URL)) {
      throw AuthErrors.crossSiteRequest({ publicUrl: this.settings.PUBLIC_URL });
    }
    request.sessionHash = this.sessions.hashIn(request);
    if (audience === 'player') return true;
    request.account = await this.sessions.accountOf(request);
    if (request.account) chargeTo(request.account.id);
    if (audience === 'anyone') return true;
    if (!request.account) throw AuthErrors.signInRequired();
    if (audience === 'signed-in' || request.account.isAdmin) return true;
    throw AuthErrors.adminsOnly();
  }
}
