import { Injectable } from '@nestjs/common';
import { LessThanOrEqual, MoreThan } from 'typeorm';
import { Clock, DAY, HOUR } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { PlatformErrors } from '../../platform/platform.errors.js';
import { ScheduledJob } from '../../platform/queue/scheduled-job.decorator.js';
import { AccountsService } from '../accounts/accounts.service.js';
import { HtmlWrite } from './html-write.entity.js';
import type { Budget } from './html-write.entity.js';
import { PublishingErrors } from './publishing.errors.js';
import { StorageQuotaService } from './storage-quota.service.js';

export type QuotaUsage = Record<
  'storageBytes' | `${Budget}This${'Hour' | 'Day'}`,
  Record<'used' | 'limit' | 'left', number>
>;

const WHEN_SPENT = {
  writes: {
    subject: 'Game HTML write',
    advice: 'edit_game, release_game, validate_game and updates without html still work.',
  },
  edits: { subject: 'Game edit', advice: 'update_game has a separate budget.' },
};

const share = ({ used, limit }: Record<'used' | 'limit', number>) => ({
  used,
  limit,
  left: Math.max(0, limit - used),
});

/** Enforces the write budgets and the storage quota. The Game's owner is charged, whoever writes. */
@Injectable()
export class HtmlQuotasService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly accounts: AccountsService,
    private readonly storage: StorageQuotaService,
  ) {}

  /**
   * Runs `write`, which stores HTML, in a transaction that both quotas can undo. The account's
   * lock makes them exact across processes. For an editor's write, `editedId` is the Game that they can reach.
   */
  charge<Result>(
    ownerId: string,
    budget: Budget,
    write: () => Promise<Result>,
    editedId?: string,
  ): Promise<Result & { droppedVersions: number }> {
    return this.database.transaction(async () => {
      const account = await this.accounts.lock(ownerId);
      if (!account) {
        throw PublishingErrors.accountGone();
      }
      await this.assertBudgetLeft(ownerId, budget);
      const result = await write();
      const droppedVersions = await this.storage.makeRoom(account, editedId);
      await this.writes.insert({ accountId: ownerId, budget, writtenAt: this.clock.now() });
      return { ...result, droppedVersions };
    });
  }

  async assertBudgetLeft(ownerId: string, budget: Budget): Promise<void> {
    const hour = await this.spent(ownerId, budget, 'hour');
    const day = await this.spent(ownerId, budget, 'day');
    // With both spent, the earlier reset would only lead to a second refusal.
    const reached = hour && day && hour.resetAt > day.resetAt ? hour : (day ?? hour);
    if (!reached) return;
    throw PlatformErrors.limitReached({ ...reached, ...WHEN_SPENT[budget], now: this.clock.now() });
  }

  async usageOf(ownerId: string): Promise<QuotaUsage> {
    const isSandbox = (await this.accounts.findById(ownerId))?.isSandbox ?? false;
    const counts = await this.database.query<{ budget: Budget; hour: number; day: number }>(
      `SELECT budget, count(*) FILTER (WHERE written_at > $2)::int AS hour, count(*)::int AS day
       FROM html_writes WHERE account_id = $1 AND written_at > $3 GROUP BY budget`,
      [ownerId, this.clock.fromNow(-HOUR), this.clock.fromNow(-DAY)],
    );
    const shareOf = (budget: Budget, window: 'hour' | 'day') =>
      share({
        used: counts.find((count) => count.budget === budget)?.[window] ?? 0,
        limit: this.limitOf(budget, window),
      });
    return {
      storageBytes: share(await this.storage.usageOf(ownerId, isSandbox)),
      writesThisHour: shareOf('writes', 'hour'),
      writesThisDay: shareOf('writes', 'day'),
      editsThisHour: shareOf('edits', 'hour'),
      editsThisDay: shareOf('edits', 'day'),
    };
  }

  @ScheduledJob('delete-expired-html-writes')
  async deleteExpired(): Promise<void> {
    await this.writes.delete({ writtenAt: LessThanOrEqual(this.clock.fromNow(-DAY)) });
  }

  private limitOf(budget: Budget, window: 'hour' | 'day'): number {
    const { LIMIT_HTML_WRITES_PER_HOUR, LIMIT_HTML_WRITES_PER_DAY } = this.settings;
    const writes = window === 'hour' ? LIMIT_HTML_WRITES_PER_HOUR : LIMIT_HTML_WRITES_PER_DAY;
    return budget === 'edits' ? writes * this.settings.LIMIT_EDIT_BUDGET_FACTOR : writes;
  }

  private async spent(ownerId: string, budget: Budget, window: 'hour' | 'day') {
    const span = window === 'hour' ? HOUR : DAY;
    const limit = this.limitOf(budget, window);
    const [blocking] = await this.writes.find({
      where: { accountId: ownerId, budget, writtenAt: MoreThan(this.clock.fromNow(-span)) },
      order: { writtenAt: 'DESC' },
      skip: limit - 1,
      take: 1,
    });
    return blocking && { window, limit, resetAt: new Date(blocking.writtenAt.getTime() + span) };
  }

  private get writes() {
    return this.database.repository(HtmlWrite);
  }
}
