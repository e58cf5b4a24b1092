import { Mutex } from 'async-mutex';
import type {
  MatchSnapshot,
  MatchSummary,
  MatchWish,
  MoveRequest,
} from '../../../../../browser/match-protocol.js';
import type { TestPlayer } from '../../../../../browser/playtest-protocol.js';
import { utcDay } from '../../../../../platform/clock.js';
import {
  actionOf,
  cancelled,
  dueAction,
  emptySeats,
  isOutOf,
  snapshotOf,
  statusOf,
  summaryOf,
  takeStep,
  termsWished,
  withMove,
} from '../../../../matches/match-state.js';
import type {
  MatchState,
  MatchTable,
  SeatedPlayer,
  Step,
} from '../../../../matches/match-state.js';
import { MatchErrors } from '../../../../matches/matches.errors.js';
import { advance, grantedTo, NOT_BEGUN } from '../../../../rules/referee.js';
import type { Action } from '../../../../rules/rules-protocol.js';

/** A playtest that starts more drops its oldest. */
const MAX_MATCHES = 100;

export interface MatchVisitor {
  player: TestPlayer;
  /** In milliseconds since 1970, on the Game's clock. */
  readonly currentDate: number;
  showMatch(match: MatchSnapshot): void;
  /** What the rules logged, and what went wrong in them. */
  hearRules(step: Pick<Step, 'logs' | 'fault'>): void;
  score(boardId: string, score: number): void;
  grant(key: string): void;
}

interface ScratchMatch extends MatchState {
  seats: (SeatedPlayer & { visitor: MatchVisitor })[];
}

export interface MatchSetting {
  /** Undefined if the Game has no rules. */
  table: Omit<MatchTable, 'terms'> | undefined;
  game: Record<'minPlayers' | 'maxPlayers', number>;
  seed: number;
}

const numberOf = (match: ScratchMatch, visitor: MatchVisitor) =>
  match.seats.find((seat) => seat.visitor === visitor)?.number;

const errorOf = ({ refusal = '', fault }: Step) =>
  fault ? MatchErrors.rulesFailed({ fault }) : MatchErrors.refusedByRules({ message: refusal });

/** A playtest's matches, run by the Game's real rules. All its players count as invited to each. */
export class ScratchMatches {
  /** Who has asked for a match, and who has been in one that had all its players. */
  readonly callers = new Set<MatchVisitor>();
  readonly accompanied = new Set<MatchVisitor>();
  private matches: ScratchMatch[] = [];
  private created = 0;
  /** The match that a reload of each player's page leads back to. */
  private readonly inLink = new Map<MatchVisitor, ScratchMatch>();
  private readonly steps = new Mutex();

  constructor(private readonly setting: MatchSetting) {}

  enter(visitor: MatchVisitor, wish: MatchWish): Promise<MatchSnapshot> {
    return this.steps.runExclusive(async () => {
      const match =
        wish.how === 'join' ? this.invitedTo(visitor, wish.code) : await this.wished(visitor, wish);
      this.callers.add(visitor);
      if (!numberOf(match, visitor)) {
        const [number] = statusOf(match.position) === 'waiting' ? emptySeats(match) : [];
        if (!number) throw MatchErrors.matchFull();
        const { displayName, isGuest } = visitor.player;
        this.update(match, { seats: [...match.seats, { number, displayName, isGuest, visitor }] });
      }
      return this.follow(visitor, match);
    });
  }

  open(visitor: MatchVisitor, matchId: string): Promise<MatchSnapshot> {
    return this.withOwn(visitor, matchId, (match) => this.follow(visitor, match));
  }

  move(visitor: MatchVisitor, move: MoveRequest): Promise<MatchSnapshot> {
    return this.withOwn(visitor, move.matchId, async (match, me) => {
      const action = actionOf(match, me, move);
      if (action) await this.step(visitor, match, action, withMove(match, me, move));
      return snapshotOf(match, me);
    });
  }

  resign(visitor: MatchVisitor, matchId: string): Promise<MatchSnapshot> {
    return this.withOwn(visitor, matchId, async (match, me) => {
      if (statusOf(match.position) === 'waiting') {
        const last = snapshotOf(cancelled(match), me);
        this.inLink.delete(visitor);
        this.update(match, { seats: match.seats.filter(({ number }) => number !== me) });
        this.matches = this.matches.filter(({ seats }) => seats.length > 0);
        return last;
      }
      if (!isOutOf(match, me))
        await this.step(visitor, match, { kind: 'leave', players: [me], reason: 'resigned' });
      return snapshotOf(match, me);
    });
  }

  mine(visitor: MatchVisitor): MatchSummary[] {
    return this.matches.toReversed().flatMap((match) => {
      const me = numberOf(match, visitor);
      return me ? summaryOf(match, me) : [];
    });
  }

  /** Ends the turn of the player's match if its time is up, and shows them how the match stands. */
  async catchUp(visitor: MatchVisitor, isBack = false): Promise<void> {
    const match = this.inLink.get(visitor);
    if (!match || !(isBack || dueAction(match, visitor.currentDate))) return;
    visitor.showMatch(await this.open(visitor, match.id));
  }

  private invitedTo(visitor: MatchVisitor, code?: string): ScratchMatch {
    const match =
      code === undefined
        ? (this.inLink.get(visitor) ??
          this.matches.findLast(({ position }) => statusOf(position) === 'waiting'))
        : this.matches.find((one) => one.code === code.trim().toUpperCase());
    if (match) return match;
    throw code === undefined ? MatchErrors.notInvited() : MatchErrors.unknownMatch();
  }

  private async wished(visitor: MatchVisitor, wish: MatchWish): Promise<ScratchMatch> {
    const { table, game, seed } = this.setting;
    if (!table) throw MatchErrors.noRules();
    const wished = termsWished(wish, table.rules, game);
    const { players, options, isPractice } = wished;
    const day = utcDay(new Date(visitor.currentDate));
    const known = this.matches.findLast((match) => {
      const { terms, position } = match;
      if (table.rules.daily && !isPractice)
        return !terms.isPractice && terms.day === day && numberOf(match, visitor);
      const isSame =
        terms.players === players && terms.options === options && terms.isPractice === isPractice;
      return isSame && statusOf(position) === 'waiting';
    });
    if (known) return known;

    const number = ++this.created;
    const own = `playtest ${seed} ${number}`;
    const match: ScratchMatch = {
      id: `match-${number}`,
      code: `PLAYTEST${number}`,
      versionId: 'playtest',
      revision: 0,
      terms: {
        ...wished,
        day,
        seed: own,
        dailySeed: isPractice ? `${own} practice` : `playtest ${day}`,
      },
      position: NOT_BEGUN,
      lastMoves: {},
      deadline: null,
      seats: [],
    };
    // As on the site, the first player hears now if the rules cannot begin such a match.
    const { terms, position } = match;
    const trial: Step = await advance(
      { ...table, terms },
      position,
      { kind: 'setup' },
      visitor.currentDate,
    );
    if (!('value' in trial)) {
      visitor.hearRules(trial);
      throw errorOf(trial);
    }
    this.matches = [...this.matches.slice(1 - MAX_MATCHES), match];
    return match;
  }

  private withOwn(
    visitor: MatchVisitor,
    matchId: string,
    work: (match: ScratchMatch, me: number) => Promise<MatchSnapshot>,
  ): Promise<MatchSnapshot> {
    return this.steps.runExclusive(async () => {
      const match = this.matches.find(({ id }) => id === matchId);
      const me = match && numberOf(match, visitor);
      if (!me) throw MatchErrors.unknownMatch();
      await this.settle(visitor, match);
      return work(match, me);
    });
  }

  private async follow(visitor: MatchVisitor, match: ScratchMatch): Promise<MatchSnapshot> {
    this.inLink.set(visitor, match);
    await this.settle(visitor, match);
    return snapshotOf(match, numberOf(match, visitor) ?? 0);
  }

  private async settle(visitor: MatchVisitor, match: ScratchMatch): Promise<void> {
    const action = dueAction(match, visitor.currentDate);
    if (action) await this.step(visitor, match, action);
  }

  private async step(
    visitor: MatchVisitor,
    match: ScratchMatch,
    action: Action,
    more?: Partial<MatchState>,
  ) {
    const table = { ...(this.setting.table as MatchTable), terms: match.terms };
    const { next, refusal, fault, logs } = await takeStep(
      table,
      match.position,
      action,
      visitor.currentDate,
    );
    const isFailedSetup = action.kind === 'setup' && refusal !== undefined;
    visitor.hearRules({
      logs,
      fault: isFailedSetup ? { message: `setup refused: ${refusal}` } : fault,
    });
    if (!next) throw errorOf({ refusal, fault });

    const result = match.terms.isPractice ? null : next.position.result;
    const scores = Object.entries(result?.scores ?? {});
    for (const { number, visitor: seated } of match.seats) {
      this.accompanied.add(seated);
      for (const [boardId, { [number]: score }] of scores)
        if (score !== undefined) seated.score(boardId, score);
      for (const key of grantedTo(result, number)) seated.grant(key);
    }
    this.update(match, { ...next, ...more });
  }

  private update(match: ScratchMatch, change: Partial<ScratchMatch | MatchState>): void {
    Object.assign(match, change, { revision: match.revision + 1 });
    for (const { visitor, number } of match.seats) visitor.showMatch(snapshotOf(match, number));
  }
}
