import { Injectable } from '@nestjs/common';
import { In, MoreThanOrEqual } from 'typeorm';
import type { AccountActor } from '../../platform/actor.js';
import { Clock, DAY, utcDay } from '../../platform/clock.js';
import { Database } from '../../platform/database/database.js';
import { AchievementsService } from '../achievements/achievements.service.js';
import type { GameReference } from '../games/game-arguments.js';
import { DEVICES } from '../plays/activity/observed-play.js';
import { PolicyErrors } from '../policy/policy.errors.js';
import { PolicyService } from '../policy/policy.service.js';
import { compareReleases, unreachedStep } from './compare-releases.js';
import { CountingService } from './counting.service.js';
import { findingsOf } from './findings.js';
import { InsightDay } from './insight-day.entity.js';
import { listErrors } from './list-errors.js';
import type { ListedError } from './list-errors.js';
import { distributionOf, figuresOf } from './measures.js';
import { ReleasesReadModel } from './releases.read-model.js';
import { groupBy, tallyOf, where } from './slices.js';
import type { Slice } from './slices.js';
import { SourceLinesService } from './source-lines.service.js';
import { byUsualPlace } from './tally.js';
import type { Tally } from './tally.js';

export const DEFAULT_DAYS = 7;
/** Enough for 90 days of seven releases each, on three devices. */
const MAX_SLICES = 2000;
const MAX_FUNNEL_STEPS = 25;

type Dimension = 'day' | 'version' | 'device';
export type Insights = Awaited<ReturnType<InsightsService['read']>>;

const FIELDS = { day: 'day', version: 'versionId', device: 'device' } as const;

/** The steps with the most plays, in the order that they usually come. */
function funnelOf({ steps }: Tally) {
  return steps
    .toSorted((a, b) => b.plays - a.plays || a.name.localeCompare(b.name))
    .slice(0, MAX_FUNNEL_STEPS)
    .sort(byUsualPlace)
    .map(({ name, plays, valueSum, valueCount }) => ({
      name,
      plays,
      ...(valueCount > 0 && { averageValue: Number((valueSum / valueCount).toFixed(2)) }),
    }));
}

/** Days and versions come oldest first. */
function breakdownOf(slices: Slice[], by: Dimension, now: Date) {
  const order = ({ device }: Slice) => (by === 'device' ? DEVICES.indexOf(device) : 0);
  return groupBy(
    slices.toSorted((a, b) => order(a) - order(b) || a.day.localeCompare(b.day)),
    (slice) => slice[FIELDS[by]],
  ).map((group) => ({ key: group[0][FIELDS[by]], ...figuresOf(group, now) }));
}

/** docs/guides/insights.md defines each figure. Its cost depends on days and releases, and not on plays. */
@Injectable()
export class InsightsService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly policy: PolicyService,
    private readonly counting: CountingService,
    private readonly releases: ReleasesReadModel,
    private readonly sourceLines: SourceLinesService,
    private readonly achievements: AchievementsService,
  ) {}

  async read(actor: AccountActor, reference: GameReference, days: number) {
    const gameId = (await this.policy.authorize(actor, 'read', reference)).game.id;
    await this.counting.catchUp([gameId]);
    const releases = await this.releases.toCompare(gameId);
    if (!releases) throw PolicyErrors.noSuchGame();
    const [now, since] = [this.clock.now(), this.firstOf(days)];
    const all = await this.database.repository(InsightDay).find({
      select: { day: true, versionId: true, device: true, tally: true },
      where: [
        { gameId, day: MoreThanOrEqual(since) },
        { gameId, versionId: In([releases.liveId, releases.beforeId]) },
      ],
      order: { day: 'DESC' },
      take: MAX_SLICES,
    });
    const slices = all.filter(({ day }) => day >= since);
    const tally = tallyOf(slices);
    const release = compareReleases(all, releases, now);
    const { listed, unlisted } = listErrors(all, releases, since, now);
    const funnel = funnelOf(tally);
    const { droppedErrors = 0, droppedSteps = 0 } = tally.counts;
    const leftOut = {
      errors: unlisted,
      steps: tally.steps.length - funnel.length,
      droppedErrors,
      droppedSteps,
    };
    return {
      findings: findingsOf({
        slices,
        now,
        errors: listed,
        funnel: funnelOf(tallyOf(where(slices, 'versionId', releases.liveId))),
        unreached: unreachedStep(all, releases, now),
        release,
      }),
      gameId,
      since,
      release,
      errors: await this.describe(gameId, listed),
      funnel,
      achievements: await this.achievements.figuresOf(gameId),
      totals: figuresOf(slices, now),
      distributions: {
        loadSeconds: distributionOf('loadSeconds', slices),
        playSeconds: distributionOf('playSeconds', slices),
        fps: distributionOf('fps', slices),
      },
      breakdowns: {
        day: breakdownOf(slices, 'day', now),
        version: breakdownOf(slices, 'version', now),
        device: breakdownOf(slices, 'device', now),
      },
      leftOut: Object.fromEntries(Object.entries(leftOut).filter(([, count]) => count > 0)),
    };
  }

  /** The caller has checked that the actor may read these Games. */
  async withNewErrors(gameIds: string[]): Promise<string[]> {
    await this.counting.catchUp(gameIds);
    return this.releases.withNewErrors(gameIds, this.firstOf(DEFAULT_DAYS));
  }

  releaseDays({ gameId, since }: Insights): Promise<string[]> {
    return this.releases.days(gameId, since);
  }

  private async describe(gameId: string, errors: ListedError[]) {
    const described = [];
    // One at a time, since each may read a large file.
    for (const error of errors) {
      const { status, kind, message, file, line, versionId, plays, devices, browsers } = error;
      const source = await this.sourceLines.at(gameId, error);
      const [firstSeen, lastSeen] = [toMinute(error.firstSeen), toMinute(error.lastSeen)];
      described.push({
        status,
        kind,
        message,
        file,
        line,
        source,
        versionId,
        plays,
        devices,
        browsers,
        firstSeen,
        lastSeen,
      });
    }
    return described;
  }

  private firstOf(days: number): string {
    return utcDay(this.clock.fromNow((1 - days) * DAY));
  }
}

const toMinute = (time: string) => `${time.slice(0, 16)}Z`;
