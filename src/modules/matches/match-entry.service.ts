import { randomBytes, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { MatchSnapshot, MatchWish } from '../../browser/match-protocol.js';
import { Clock, utcDay } from '../../platform/clock.js';
import { Database } from '../../platform/database/database.js';
import { hashSecret, randomSecret } from '../../platform/secrets.js';
import { Signer } from '../../platform/signer.js';
import { lettersOf, userCodeFrom } from '../../platform/user-codes.js';
import { mayBeStaged } from '../plays/access/play.js';
import type { Play } from '../plays/access/play.js';
import { advance, NOT_BEGUN } from '../rules/referee.js';
import { StagedChangesService } from '../versions/staged-changes.service.js';
import { VersionsService } from '../versions/versions.service.js';
import { GameRulesService } from './game-rules.service.js';
import type { Holder } from './holder.js';
import { termsWished } from './match-state.js';
import { Match } from './match.entity.js';
import { MatchErrors } from './matches.errors.js';
import { MatchesReadModel } from './matches.read-model.js';
import { MatchesService } from './matches.service.js';
import { SeatingService } from './seating.service.js';
import type { NewMatch } from './seating.service.js';

/** Finds or creates the match that a player asks for. */
@Injectable()
export class MatchEntryService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly signer: Signer,
    private readonly versions: VersionsService,
    private readonly stagedChanges: StagedChangesService,
    private readonly rules: GameRulesService,
    private readonly readModel: MatchesReadModel,
    private readonly seating: SeatingService,
    private readonly matches: MatchesService,
  ) {}

  async enter(play: Play, holder: Holder, wish: MatchWish): Promise<MatchSnapshot> {
    const id =
      wish.how === 'join'
        ? await this.seating.join(holder, await this.invitedTo(play, wish.code))
        : await this.seating.enter(holder, await this.plan(play, wish));
    return this.matches.open(play, holder.id, id);
  }

  /** The version that a play page must run for the match in its link. */
  async versionOf(code: string): Promise<string | undefined> {
    const match = await this.database.repository(Match).findOne({
      select: { versionId: true },
      where: { code: lettersOf(code), isPreview: false },
    });
    return match?.versionId;
  }

  /** A preview meets only previews of the same version, and needs no invitation for that. */
  private async invitedTo({ game, preview, versionId }: Play, code?: string): Promise<string> {
    const gameId = game.id;
    if (code === undefined) {
      const waiting =
        preview &&
        (await this.database.repository(Match).findOne({
          select: { id: true, movedAt: true },
          where: { gameId, versionId, status: 'waiting', isPreview: true },
          order: { movedAt: 'DESC' },
        }));
      if (!waiting) throw MatchErrors.notInvited();
      return waiting.id;
    }
    const match = await this.readModel.find('code', lettersOf(code));
    const suits = preview ? match?.isPreview && match.versionId === versionId : !match?.isPreview;
    if (match?.gameId !== gameId || !suits) throw MatchErrors.unknownMatch();
    return match.id;
  }

  /** A real match begins in the live version, or an open page could go on using rules that were withdrawn. */
  private async plan(play: Play, wish: MatchWish): Promise<NewMatch> {
    const { game } = play;
    const [isPreview, now] = [play.preview !== null, this.clock.now()];
    const versionId = isPreview ? play.versionId : (await this.versions.live(game.id)).id;
    const rules = await this.rules.of(game.id, versionId);
    const shown = mayBeStaged(play.preview)
      ? await this.stagedChanges.laidOver(game, versionId)
      : game;
    const wished = termsWished(wish, rules, shown);
    const day = utcDay(now);
    // Neither a preview nor a practice match may give away the day's secret.
    const dailySeed = wished.isPractice
      ? randomSecret()
      : this.signer.digest(isPreview ? 'daily preview' : 'daily', `${game.id} ${day}`);
    const terms = { ...wished, day, seed: randomSecret(), dailySeed };

    // So that the first player hears now if the rules cannot begin such a match.
    const table = await this.rules.tableOf(game, { versionId, terms });
    const trial = await advance(table, NOT_BEGUN, { kind: 'setup' }, now.getTime());
    if (!('value' in trial)) throw await this.matches.errorFor(play, versionId, trial);

    return {
      id: randomUUID(),
      gameId: game.id,
      versionId,
      code: lettersOf(userCodeFrom(randomBytes(8)) + userCodeFrom(randomBytes(8))).slice(0, 10),
      isPreview,
      isDaily: rules.daily,
      pool: wished.isPublic ? hashSecret(JSON.stringify([versionId, isPreview, wished])) : null,
      terms,
    };
  }
}
