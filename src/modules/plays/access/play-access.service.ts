import { Injectable } from '@nestjs/common';
import type { Actor } from '../../../platform/actor.js';
import { Clock } from '../../../platform/clock.js';
import { EventBus } from '../../../platform/events/event-bus.js';
import { RecentReads } from '../../../platform/recent-reads.js';
import type { ReadStart } from '../../../platform/recent-reads.js';
import { SessionEnded } from '../../auth/auth.events.js';
import type { AccessQuery, WithClause } from '../../policy/access-facts.read-model.js';
import type { GameAccess } from '../../policy/game-access.js';
import { PolicyErrors } from '../../policy/policy.errors.js';
import { ACCESS_EVENTS } from '../../policy/policy.events.js';
import type { AccessChange } from '../../policy/policy.events.js';
import { PolicyService } from '../../policy/policy.service.js';
import { PlayErrors } from '../plays.errors.js';
import { actorOf, assertMayPlay, RECENT_MS } from './play.js';
import type { PlayIdentity } from './play.js';

/** Who says that they may go on with a play. */
export interface Claimant extends PlayIdentity {
  gameId: string;
  /**
   * The session that the browser holds, or '' if it has none. It must be the account's. A frame
   * gets no cookie, and leaves this out.
   */
  sessionHash?: string;
}

interface Admission {
  access: GameAccess;
  /** The session that was found to be the player's. */
  sessionHash?: string;
}

const keyOf = (gameId: string, accountId?: string | null) => `${gameId} ${accountId ?? ''}`;

function queryOf(claimant: Claimant): AccessQuery {
  const { gameId, accountId, sessionHash } = claimant;
  return { actor: actorOf(claimant), key: { id: gameId }, ...(accountId && { sessionHash }) };
}

/** Throws unless `access`, which the policy gave for this claimant, lets them play. */
export function assertAdmits(access: GameAccess | undefined, claimant: Claimant): GameAccess {
  const { accountId, sessionHash } = claimant;
  if (!access) throw PolicyErrors.noSuchGame();
  // One person's open tab must not save or score for the next person at that browser.
  if (accountId && sessionHash !== undefined && !access.isSignedIn) throw PlayErrors.playEnded();
  return assertMayPlay(access, claimant);
}

/**
 * Asks the policy about plays. Page views and heartbeats always ask afresh, and the calls between
 * them go by that answer until an event says that it may have changed. Only a yes to a real play is
 * remembered.
 */
@Injectable()
export class PlayAccessService {
  private readonly admissions: RecentReads<Admission>;

  constructor(
    private readonly policy: PolicyService,
    clock: Clock,
    events: EventBus,
  ) {
    this.admissions = new RecentReads(clock, { max: 10_000, maxAgeMs: RECENT_MS });
    events.subscribeEarly<AccessChange>(
      [...ACCESS_EVENTS, SessionEnded],
      ({ gameId, accountId, credentialId }) => {
        this.admissions.noteChange(gameId ?? accountId ?? credentialId);
      },
    );
  }

  /** Undefined if no Game has that address. */
  forPage(actor: Actor, address: string, sessionHash?: string): Promise<GameAccess | undefined> {
    return this.ask({ actor, key: { address }, sessionHash });
  }

  /** Throws unless the claimant may play. */
  async require(claimant: Claimant): Promise<GameAccess> {
    return assertAdmits(this.recall(claimant) ?? (await this.ask(queryOf(claimant))), claimant);
  }

  /** Asks afresh, in one statement that does `work` too. Give each answer to `assertAdmits`. */
  async askWith(work: WithClause, claimants: Claimant[]): Promise<(GameAccess | undefined)[]> {
    const start = this.admissions.start();
    const answers = await this.policy.accessWith(work, claimants.map(queryOf));
    for (const [index, { gameId, accountId, sessionHash }] of claimants.entries()) {
      const access = answers[index];
      if (access) this.remember(access, sessionHash, start);
      else this.admissions.delete(keyOf(gameId, accountId));
    }
    return answers;
  }

  private async ask({ actor, key, sessionHash }: AccessQuery): Promise<GameAccess | undefined> {
    const start = this.admissions.start();
    const access = await this.policy.accessTo(actor, key, sessionHash);
    if (access) this.remember(access, sessionHash, start);
    return access;
  }

  private recall({ gameId, accountId, preview, sessionHash }: Claimant): GameAccess | undefined {
    const known = preview ? undefined : this.admissions.get(keyOf(gameId, accountId));
    const needsSession = accountId && sessionHash !== undefined;
    return !needsSession || known?.sessionHash === sessionHash ? known?.access : undefined;
  }

  private remember(access: GameAccess, sessionHash: string | undefined, start: ReadStart): void {
    const { actor, game } = access;
    // A public Game's frame asks as a guest, whoever is playing.
    if (actor.kind !== 'guest') this.remember(access.ofGuests, undefined, start);
    if (actor.kind === 'tester') return;
    const accountId = actor.kind === 'guest' ? undefined : actor.accountId;
    const key = keyOf(game.id, accountId);
    if (!access.allows('play')) {
      this.admissions.delete(key);
      return;
    }
    const admission = { access, ...(access.isSignedIn && { sessionHash }) };
    this.admissions.set(key, admission, [game.id, game.ownerId, accountId ?? game.id], start);
  }
}
