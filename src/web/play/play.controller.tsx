import { Controller, Get, Param, Query, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import { SimilarGamesService } from '../../modules/catalogue/similar-games.service.js';
import {
  framePath,
  gameOriginOf,
  isLocalDomain,
} from '../../modules/game-sdk/document/game-hosts.js';
import { ImagesService } from '../../modules/images/images.service.js';
import { MatchEntryService } from '../../modules/matches/match-entry.service.js';
import { PlayPagesService } from '../../modules/plays/access/play-pages.service.js';
import { GameLinksService } from '../../modules/plays/game-links.service.js';
import type { GameAccess } from '../../modules/policy/game-access.js';
import { PurchasesService } from '../../modules/store/ledger/purchases.service.js';
import { MonetizationService } from '../../modules/store/skus/monetization.service.js';
import { SkusService } from '../../modules/store/skus/skus.service.js';
import { Settings } from '../../platform/config/settings.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { PAGE_POLICY, sendPage } from '../layout/send-page.js';
import { isFromPhone } from '../parts/is-from-phone.js';
import { withQuery } from '../parts/navigation.js';
import { siteOriginsOf } from './frame/frame-request.js';
import { PaywallPage } from './paywall.page.js';
import { PlayPage } from './play.page.js';
import { PlayQuery } from './play.query.js';

const playPath = (slug: string, query: PlayQuery) => withQuery(`/play/${slug}`, { ...query });

@Controller('play')
export class PlayController {
  constructor(
    private readonly settings: Settings,
    private readonly playPages: PlayPagesService,
    private readonly links: GameLinksService,
    private readonly images: ImagesService,
    private readonly monetization: MonetizationService,
    private readonly skus: SkusService,
    private readonly purchases: PurchasesService,
    private readonly matches: MatchEntryService,
    private readonly similar: SimilarGamesService,
  ) {}

  @Get(':slug')
  @Allow('anyone')
  async show(
    @Param('slug') slug: string,
    @Query() query: PlayQuery,
    @CurrentAccount() account: Account | null,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const opened = await this.playPages.openPage({
      slug,
      account,
      sessionHash: request.sessionHash,
      version: query.version,
      testToken: query.test,
      matchVersionId: query.match && (await this.matches.versionOf(query.match)),
    });
    if ('movedTo' in opened) {
      // Not permanent: another Game can take the former slug.
      void reply.redirect(playPath(opened.movedTo, query), 302);
      return;
    }
    if ('forSale' in opened)
      return this.offer(reply, opened.forSale, account, playPath(slug, query));
    const gameOrigin = gameOriginOf(opened.game.id, opened.preview !== null, this.settings);
    sendPage(
      reply,
      <PlayPage
        play={opened}
        account={account}
        here={playPath(slug, query)}
        playUrl={this.links.playUrl(opened.game)}
        coverUrl={this.images.coverUrlGiven(opened.game, opened.surroundings.image)}
        similar={opened.preview ? [] : await this.similar.to(opened.game, isFromPhone(reply))}
        gameOrigin={gameOrigin}
        settings={this.settings}
      />,
      { 'content-security-policy': this.policy(request, opened.game.id, gameOrigin) },
    );
  }

  private async offer(
    reply: FastifyReply,
    access: GameAccess,
    account: Account | null,
    next: string,
  ): Promise<void> {
    const { game } = access;
    const skus = (await this.monetization.openFor(game)).shop
      ? await this.skus.active(game.id)
      : [];
    sendPage(
      reply,
      <PaywallPage
        game={game}
        isListed={access.allows('list')}
        account={account}
        playUrl={this.links.playUrl(game)}
        next={next}
        coverUrl={await this.images.coverUrl(game)}
        offers={skus.filter(({ kind }) => kind === 'access')}
        isPaying={account !== null && (await this.purchases.awaitsAccess(game.id, account.id))}
      />,
    );
  }

  /**
   * A frame can navigate itself to whatever `frame-src` allows. With 'self', a Game could load this
   * site's pages with the player's cookies, so the policy names the Game's own host or folder.
   */
  private policy(request: FastifyRequest, gameId: string, gameOrigin: string | null): string {
    const folders = siteOriginsOf(request, this.settings).map(
      (origin) => origin + framePath(gameId),
    );
    // A browser on another machine cannot reach a host under localhost, and uses the folder.
    const sources = !gameOrigin
      ? folders
      : isLocalDomain(this.settings)
        ? [gameOrigin.replace(/(:\d+)?$/, ':*'), ...folders]
        : [gameOrigin];
    return `${PAGE_POLICY}; frame-src ${sources.join(' ')}`;
  }
}
