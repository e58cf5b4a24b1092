import {
  applyDecorators,
  Controller,
  createParamDecorator,
  Injectable,
  SetMetadata,
  UseGuards,
} from '@nestjs/common';
import type { CanActivate, ExecutionContext } from '@nestjs/common';
import type { Account } from '../../modules/accounts/account.entity.js';
import type { GameReference } from '../../modules/games/game-arguments.js';
import type { Game } from '../../modules/games/game.entity.js';
import { ImagesService } from '../../modules/images/images.service.js';
import type { GameOwner } from '../../modules/policy/access-facts.js';
import { PolicyService } from '../../modules/policy/policy.service.js';
import type { Review } from '../../modules/review/review.entity.js';
import { ReviewService } from '../../modules/review/review.service.js';
import { personOf, personOrGuest } from '../../platform/actor.js';
import type { AccountActor } from '../../platform/actor.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { requestOf } from '../../platform/http/request-of.js';
import { PageErrors } from '../page.errors.js';

/** What every page of one Game knows. */
export interface GameView {
  account: Account;
  game: Game & { coverUrl: string | null };
  review: Review | null;
  owner: GameOwner;
  /** False for an editor. */
  isOwner: boolean;
  /** The Game's first page. */
  path: string;
  /** The first two arguments of the services that the tools call too. */
  target: [AccountActor, GameReference];
}

declare module 'fastify' {
  interface FastifyRequest {
    gameView?: GameView;
  }
}

export const gamePath = ({ id }: Pick<Game, 'id'>) => `/app/games/${id}`;

const OWNER_ONLY = Symbol('owner only');

/** Closes a `@GameApp` controller to editors. */
export const OwnerOnly = () => SetMetadata(OWNER_ONLY, true);

@Injectable()
class OwnGameGuard implements CanActivate {
  constructor(
    private readonly policy: PolicyService,
    private readonly images: ImagesService,
    private readonly reviews: ReviewService,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = requestOf(context);
    const { account } = request;
    const { gameId } = request.params as { gameId: string };
    const access = await this.policy.accessTo(personOrGuest(account), { id: gameId });
    if (!account || !access?.allows('read')) throw PageErrors.notYourGame();
    const { game, owner } = access;
    if (Reflect.hasMetadata(OWNER_ONLY, context.getClass())) access.assert('own');
    request.gameView = {
      account,
      game: { ...game, coverUrl: await this.images.coverUrl(game) },
      review: await this.reviews.find(game.id),
      owner,
      isOwner: access.allows('own'),
      path: gamePath(game),
      target: [personOf(account), { gameId: game.id }],
    };
    return true;
  }
}

/** A controller under one Game's pages, for its owner and editors. */
export const GameApp = (path = ''): ClassDecorator =>
  applyDecorators(
    Controller(`app/games/:gameId/${path}`),
    Allow('signed-in'),
    UseGuards(OwnGameGuard),
  );

export const OwnGame = createParamDecorator(
  (_data: unknown, context) => requestOf(context).gameView,
);
