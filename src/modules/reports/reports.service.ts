import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import type { NewReport, OwnReport } from '../../browser/player-api.js';
import type { AccountActor } from '../../platform/actor.js';
import { Clock } from '../../platform/clock.js';
import { Database } from '../../platform/database/database.js';
import type { Slice } from '../../platform/paging.js';
import { ActionLimits } from '../../platform/rate-limits/action-limits.js';
import type { Limit } from '../../platform/rate-limits/request-limit.js';
import { hashSecret } from '../../platform/secrets.js';
import { toStorable } from '../../platform/text.js';
import type { GameReference } from '../games/game-arguments.js';
import type { Play } from '../plays/access/play.js';
import { PolicyService } from '../policy/policy.service.js';
import { VersionsService } from '../versions/versions.service.js';
import { Report } from './report.entity.js';
import type { ReportStatus } from './report.entity.js';
import { ReportErrors } from './reports.errors.js';
import { technicalDetails } from './technical-details.js';

const MAX_OWN_REPORTS = 20;
const REPORT_LIMIT: Limit = { subject: 'Report', limit: 'LIMIT_REPORTS_PER_HOUR', window: 'hour' };

/** A UUID made from the key. The Creator sees this id, and cannot work out the key from it. */
const idOf = (gameId: string, key: string) =>
  hashSecret(`${gameId} ${key}`).replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');

@Injectable()
export class ReportsService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly limits: ActionLimits,
    private readonly policy: PolicyService,
    private readonly versions: VersionsService,
  ) {}

  /**
   * Returns false in a preview, where reports are not stored. A report whose key was seen before is
   * not stored again and uses no limit. If a guest sent it, it becomes this account's.
   */
  async file(
    play: Play,
    sender: string,
    report: NewReport,
    userAgent: string | undefined,
  ): Promise<boolean> {
    if (play.preview) return false;
    const id = report.key ? idOf(play.game.id, report.key) : randomUUID();
    if (!(await this.reports.existsBy({ id }))) {
      await this.limits.use(REPORT_LIMIT, sender);
      await this.store(id, play, report, userAgent);
    }
    if (play.account) {
      const unclaimed = { id, byGuest: true, reporterId: IsNull() };
      await this.reports.update(unclaimed, { reporterId: play.account.id });
    }
    return true;
  }

  private async store(id: string, play: Play, report: NewReport, userAgent: string | undefined) {
    const played = report.versionId
      ? await this.versions.find(play.game.id, report.versionId)
      : null;
    await this.database.insertIfAbsent(Report, {
      id,
      gameId: play.game.id,
      versionId: played?.id ?? play.versionId,
      reporterId: play.account?.id ?? null,
      byGuest: !play.account,
      category: report.category,
      description: toStorable(report.description),
      technicalDetails: technicalDetails(report, userAgent, play),
      status: 'open',
      creatorNote: null,
      hasNewAnswer: false,
      createdAt: this.clock.now(),
    });
  }

  async filedBy({ game, account, preview }: Play): Promise<OwnReport[]> {
    if (!account || preview) return [];
    const reports = await this.reports.find({
      where: { gameId: game.id, reporterId: account.id },
      order: { createdAt: 'DESC' },
      take: MAX_OWN_REPORTS,
    });
    return reports.map(({ category, description, status, creatorNote, createdAt }) => ({
      category,
      description,
      status,
      creatorNote,
      createdAt: createdAt.toISOString(),
    }));
  }

  /** Those with a new answer come first. */
  allFiledBy(reporterId: string, slice: Slice): Promise<Report[]> {
    const order = { hasNewAnswer: 'DESC', createdAt: 'DESC' } as const;
    return this.reports.find({ where: { reporterId }, order, ...slice });
  }

  hasNewAnswers(reporterId: string): Promise<boolean> {
    return this.reports.existsBy({ reporterId, hasNewAnswer: true });
  }

  /** An answer that has changed since these were read stays new. */
  async markSeen(shown: Report[]): Promise<void> {
    for (const { id, status, creatorNote, hasNewAnswer } of shown) {
      const unchanged = { id, status, creatorNote: creatorNote ?? IsNull() };
      if (hasNewAnswer) await this.reports.update(unchanged, { hasNewAnswer: false });
    }
  }

  /** Newest first, with nothing that tells who reported. */
  async listForCreator(
    actor: AccountActor,
    reference: GameReference,
    filter: { status?: ReportStatus; limit: number; skip?: number },
  ) {
    const { game } = await this.policy.authorize(actor, 'read', reference);
    const live = await this.versions.live(game.id);
    const [reports, total] = await this.reports.findAndCount({
      where: { gameId: game.id, ...(filter.status && { status: filter.status }) },
      order: { createdAt: 'DESC' },
      skip: filter.skip,
      take: filter.limit,
    });
    return {
      game,
      total,
      reports: reports.map((report) => ({
        reportId: report.id,
        category: report.category,
        status: report.status,
        description: report.description,
        reporter: report.byGuest ? ('a guest' as const) : ('a Player' as const),
        versionId: report.versionId,
        isCurrentVersion: report.versionId === live.id,
        technicalDetails: report.technicalDetails,
        creatorNote: report.creatorNote,
        createdAt: report.createdAt.toISOString(),
      })),
    };
  }

  /** For each of these Games that has any. The caller has checked that the actor may read them. */
  async countOpen(gameIds: string[]): Promise<Map<string, number>> {
    const rows = await this.database.query<{ id: string; count: number }>(
      `SELECT game_id AS id, count(*)::int FROM reports WHERE game_id = ANY($1) AND status = 'open' GROUP BY 1`,
      [gameIds],
    );
    return new Map(rows.map(({ id, count }) => [id, count]));
  }

  /** A note that is left out is kept, and a blank one is removed. */
  async review(
    actor: AccountActor,
    reportId: string,
    status: ReportStatus,
    note: string | undefined,
  ) {
    const report = await this.reports.findOneBy({ id: reportId });
    if (!report) {
      throw ReportErrors.unknownReport({ reportId });
    }
    await this.policy.authorize(actor, 'edit', { gameId: report.gameId });
    const changes = { status, ...(note !== undefined && { creatorNote: note.trim() || null }) };
    const isNews =
      status !== report.status ||
      (!!changes.creatorNote && changes.creatorNote !== report.creatorNote);
    await this.reports.update(reportId, { ...changes, ...(isNews && { hasNewAnswer: true }) });
    return { reportId, gameId: report.gameId, creatorNote: report.creatorNote, ...changes };
  }

  private get reports() {
    return this.database.repository(Report);
  }
}
