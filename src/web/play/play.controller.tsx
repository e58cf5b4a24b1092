import { Controller, Get, Param, Query, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import type { Card } from '../../modules/catalogue/catalogue.service.js';
import { SimilarGamesService } from '../../modules/catalogue/similar-games.service.js';
import {
  framePath,
  gameOriginOf,
  isLocalDomain,
} from '../../modules/game-sdk/document/game-hosts.js';
import { ImagesService } from '../../modules/images/images.service.js';
import { MatchEntryService } from '../../modules/matches/match-entry.service.js';
import {
  PlayPagesService,
  type PlayPageData,
} from '../../modules/plays/access/play-pages.service.js';
import { GameLinksService } from '../../modules/plays/game-links.service.js';
import type { GameAccess } from '../../modules/policy/game-access.js';
import { PurchasesService } from '../../modules/store/ledger/purchases.service.js';
import { MonetizationService } from '../../modules/store/skus/monetization.service.js';
import { SkusService } from '../../modules/store/skus/skus.service.js';
import { Settings } from '../../platform/config/settings.js';
import { AppError } from '../../platform/errors.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { embedPolicy, PAGE_POLICY, sendPage } from '../layout/send-page.js';
import { isFromPhone } from '../parts/is-from-phone.js';
import { EmbedCardSender } from './embed/card-sender.js';
import { siteOriginsOf } from './frame/frame-request.js';
import { pagePath } from './page-paths.js';
import { PaywallPage } from './paywall.page.js';
import { PlayPage } from './play.page.js';
import { PlayQuery } from './play.query.js';

/** The play page, on this site and as an embed in others. */
@Controller()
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
    private readonly cards: EmbedCardSender,
  ) {}

  @Get('play/:slug')
  @Allow('anyone')
  async show(
    @Param('slug') slug: string,
    @Query() query: PlayQuery,
    @CurrentAccount() account: Account | null,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const pathOf = (name: string) => pagePath('play', name, query, request);
    const opened = await this.playPages.openPage({
      slug,
      account,
      sessionHash: request.sessionHash,
      version: query.version,
      ...(await this.linkIn(query)),
    });
    if ('movedTo' in opened) {
      // Not permanent: another Game can take the former slug.
      void reply.redirect(pathOf(opened.movedTo), 302);
    } else if ('forSale' in opened) await this.offer(reply, opened.forSale, account, pathOf(slug));
    else {
      const similar = opened.preview ? [] : await this.similar.to(opened.game, isFromPhone(reply));
      this.sendPlay(reply, opened, account, pathOf(slug), similar);
    }
  }

  /** It reads no cookie, so the page around it has nobody's sign-in to borrow. */
  @Get('embed/:slug')
  @Allow('anyone-alike')
  async embed(
    @Param('slug') slug: string,
    @Query() { version, ...query }: PlayQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const pathOf = (name: string) => pagePath('embed', name, query, reply.request);
    try {
      const link = await this.linkIn(query);
      const opened = await this.playPages.openPage({
        slug,
        account: null,
        isEmbedded: true,
        ...link,
      });
      if ('movedTo' in opened) void reply.redirect(pathOf(opened.movedTo), 302);
      else if ('forSale' in opened) opened.forSale.assert('play');
      else this.sendPlay(reply, opened, null, pathOf(slug));
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      await this.cards.send(reply, slug, pathOf(slug), error);
    }
  }

  private async linkIn({ test, match }: PlayQuery) {
    return { testToken: test, matchVersionId: match && (await this.matches.versionOf(match)) };
  }

  private sendPlay(
    reply: FastifyReply,
    play: PlayPageData,
    account: Account | null,
    here: string,
    similar: Card[] = [],
  ): void {
    const { game, preview, isEmbedded } = play;
    const gameOrigin = gameOriginOf(game.id, preview !== null, this.settings, isEmbedded);
    sendPage(
      reply,
      <PlayPage
        play={play}
        account={account}
        here={here}
        playUrl={this.links.playUrl(game)}
        coverUrl={this.images.coverUrlGiven(game, play.surroundings.image)}
        similar={similar}
        gameOrigin={gameOrigin}
        settings={this.settings}
      />,
      { 'content-security-policy': this.policy(reply.request, play, gameOrigin) },
    );
  }

  private async offer(
    reply: FastifyReply,
    access: GameAccess,
    account: Account | null,
    next: string,
  ): Promise<void> {
    const { game } = access;
    const { image, credits } = await this.playPages.surroundingsOf(game.id);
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
        coverUrl={this.images.coverUrlGiven(game, image)}
        credits={credits}
        offers={skus.filter(({ kind }) => kind === 'access')}
        isPaying={account !== null && (await this.purchases.awaitsAccess(game.id, account.id))}
      />,
    );
  }

  /**
   * A frame can navigate itself to whatever `frame-src` allows. With 'self', a Game could load this
   * site's pages with the player's cookies, so the policy names the Game's own host or folder.
   */
  private policy(
    request: FastifyRequest,
    { game, isEmbedded }: PlayPageData,
    gameOrigin: string | null,
  ): string {
    const folders = siteOriginsOf(request, this.settings).map(
      (origin) => origin + framePath(game.id, isEmbedded),
    );
    const isLocal = isLocalDomain(this.settings);
    const host = isLocal ? gameOrigin?.replace(/(:\d+)?$/, ':*') : gameOrigin;
    // A browser on another machine cannot reach a host under localhost, and uses the folder. So does
    // an embed in a sandbox, where every origin is opaque.
    const sources = [host ?? [], !host || isLocal || isEmbedded ? folders : []].flat();
    return `${isEmbedded ? embedPolicy(this.settings.PUBLIC_URL) : PAGE_POLICY}; frame-src ${sources.join(' ')}`;
  }
}
