import { Injectable } from '@nestjs/common';
import type { AccountActor } from '../../platform/actor.js';
import type { GameReference } from '../games/game-arguments.js';
import type { Game } from '../games/game.entity.js';
import { GamesService } from '../games/games.service.js';
import { PolicyService } from '../policy/policy.service.js';

/** Whether a Game may be embedded and remixed. */
@Injectable()
export class SharingService {
  constructor(
    private readonly games: GamesService,
    private readonly policy: PolicyService,
  ) {}

  /** A switch that is left out keeps its value. */
  set(
    actor: AccountActor,
    reference: GameReference,
    { embed, remix }: { embed?: boolean; remix?: boolean },
  ): Promise<Game> {
    return this.policy.change(actor, 'manage', reference, (game) =>
      this.games.update(game, {
        allowsEmbeds: embed ?? game.allowsEmbeds,
        allowsRemixes: remix ?? game.allowsRemixes,
      }),
    );
  }
}
