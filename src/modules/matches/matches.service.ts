import { Injectable } from '@nestjs/common';
import type { MatchSnapshot, MatchSummary, MoveRequest } from '../../browser/match-protocol.js';
import { Clock } from '../../platform/clock.js';
import type { Play } from '../plays/access/play.js';
import type { Action } from '../rules/rules-protocol.js';
import type { RulesOwner } from '../rules/rules-runner.service.js';
import { GameRulesService } from './game-rules.service.js';
import {
  actionOf,
  cancelled,
  dueAction,
  isOutOf,
  snapshotOf,
  summaryOf,
  takeStep,
  withMove,
} from './match-state.js';
import type { Step } from './match-state.js';
import { MatchStore } from './match-store.service.js';
import type { Change } from './match-store.service.js';
import { MatchErrors } from './matches.errors.js';
import { MatchesReadModel } from './matches.read-model.js';
import type { StoredMatch } from './matches.read-model.js';
import { RulesFaultsService } from './rules-faults.service.js';
import { SeatingService } from './seating.service.js';

/** A step is lost only to another player's, and at most eight play. */
const MAX_ATTEMPTS = 16;

/** Whom a step is taken for. A scheduled job has no play. */
export type Caller = { game: RulesOwner } | Play;

/**
 * Plays matches. The rules run outside any transaction, on the match as it was read. Their result is
 * written only if the match is still the same, and otherwise the step starts again.
 */
@Injectable()
export class MatchesService {
  constructor(
    private readonly clock: Clock,
    private readonly readModel: MatchesReadModel,
    private readonly store: MatchStore,
    private readonly rules: GameRulesService,
    private readonly seating: SeatingService,
    private readonly faults: RulesFaultsService,
  ) {}

  open(play: Play, holder: string, matchId: string): Promise<MatchSnapshot> {
    return this.change(play, holder, matchId, (match) => Promise.resolve(match));
  }

  move(play: Play, holder: string, move: MoveRequest): Promise<MatchSnapshot> {
    return this.change(play, holder, move.matchId, async (match, me) => {
      const action = actionOf(match, me, move);
      return action ? this.step(play, match, action, withMove(match, me, move)) : match;
    });
  }

  resign(play: Play, holder: string, matchId: string): Promise<MatchSnapshot> {
    return this.change(play, holder, matchId, async (match, me) => {
      if (isOutOf(match, me)) return match;
      if (match.status === 'waiting')
        return (await this.seating.giveUp(match, me)) ? cancelled(match) : undefined;
      return this.step(play, match, { kind: 'leave', players: [me], reason: 'resigned' });
    });
  }

  async mine(play: Play, holder: string): Promise<MatchSummary[]> {
    const matches = await this.readModel.ofGame(holder, play.game.id);
    for (const match of matches) await this.faults.reportKept(play, match);
    return matches.map((match) => summaryOf(match, match.me));
  }

  /** Takes the next step that needs no player, if there is one. */
  async settle(caller: Caller, match: StoredMatch): Promise<boolean> {
    const action = dueAction(match, this.clock.now().getTime());
    if (action) await this.step(caller, match, action);
    return action !== undefined;
  }

  /** The error for a step that the rules refused or failed. */
  async errorFor(caller: Caller, versionId: string, { refusal = '', fault }: Step): Promise<Error> {
    if (!fault) return MatchErrors.refusedByRules({ message: refusal });
    if ('preview' in caller) await this.faults.report(caller, versionId, [fault]);
    return MatchErrors.rulesFailed('preview' in caller && caller.preview ? { fault } : {});
  }

  /** `work` gives nothing if its write came too late. */
  private async change(
    play: Play,
    holder: string,
    matchId: string,
    work: (match: StoredMatch, me: number) => Promise<StoredMatch | undefined>,
  ): Promise<MatchSnapshot> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const match = await this.readModel.find('id', matchId);
      const seat = match?.seats.find((one) => one.holder === holder);
      if (!match || !seat || match.gameId !== play.game.id) throw MatchErrors.unknownMatch();
      await this.faults.reportKept(play, match);
      if (await this.settle(play, match)) continue;
      const changed = await work(match, seat.number);
      if (changed) return snapshotOf(changed, seat.number);
    }
    throw MatchErrors.matchBusy();
  }

  private async step(caller: Caller, match: StoredMatch, action: Action, more?: Partial<Change>) {
    const { versionId, position } = match;
    const table = await this.rules.tableOf(caller.game, match);
    const now = this.clock.now();
    const step = await takeStep(table, position, action, now.getTime());
    if (!step.next) throw await this.errorFor(caller, versionId, step);

    const written = await this.store.commit(match, { ...step.next, ...more }, action, now);
    const faults = [...(step.fault ? [step.fault] : []), ...(written?.losses ?? [])];
    if ('preview' in caller) await this.faults.report(caller, versionId, faults);
    else if (written) await this.faults.keep(match.id, faults);
    return written?.match;
  }
}
