import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../../mcp/caller.js';
import { Clock } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { inbox } from '../../platform/database/inbox.js';
import { AppError } from '../../platform/errors.js';
import { ActionLimits } from '../../platform/rate-limits/action-limits.js';
import { formatBytes } from '../../platform/text.js';
import { AccessService } from '../access/access.service.js';
import { AccountsService } from '../accounts/accounts.service.js';
import { GamesService } from '../games/games.service.js';
import type { NewIssue } from './issue-arguments.js';
import { Issue } from './issue.entity.js';
import { nestsDeeperThan } from './nesting.js';
import { redactText, redactValue } from './redaction.js';

@Injectable()
export class IssuesService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly limits: ActionLimits,
    private readonly accounts: AccountsService,
    private readonly games: GamesService,
    private readonly access: AccessService,
  ) {}

  async file({ accountId, credentialId }: Caller, issue: NewIssue): Promise<string> {
    if (issue.context) this.assertContextFits(issue.context);
    await this.limits.use(
      { subject: 'Issue report', limit: 'LIMIT_ISSUES_PER_HOUR', window: 'hour' },
      credentialId,
    );
    const id = randomUUID();
    await this.database.repository(Issue).insert({
      id,
      accountId,
      gameId: await this.visibleGameId(accountId, issue.game_id),
      category: issue.category,
      severity: issue.severity ?? null,
      title: redactText(issue.title),
      body: redactText(issue.body),
      context: issue.context ? JSON.stringify(redactValue(issue.context)) : null,
      createdAt: this.clock.now(),
    });
    return id;
  }

  async transfer(sandboxId: string, accountId: string): Promise<void> {
    await this.database.repository(Issue).update({ accountId: sandboxId }, { accountId });
  }

  openInbox() {
    return inbox(this.database.repository(Issue), this.clock);
  }

  private assertContextFits(context: object): void {
    const { LIMIT_ISSUE_CONTEXT_DEPTH: depth, LIMIT_ISSUE_CONTEXT_BYTES: bytes } = this.settings;
    if (nestsDeeperThan(context, depth)) {
      throw new AppError(
        'bad_request',
        `context is nested more than ${depth} levels deep. Flatten it.`,
      );
    }
    if (Buffer.byteLength(JSON.stringify(context)) > bytes) {
      throw new AppError(
        'bad_request',
        `context is over ${formatBytes(bytes)} as JSON. Keep only what reproduces the problem.`,
      );
    }
  }

  private async visibleGameId(
    accountId: string,
    gameId: string | undefined,
  ): Promise<string | null> {
    const game = gameId === undefined ? null : await this.games.findById(gameId);
    if (!game) return null;
    const visibility = await this.access.visibility(game, await this.accounts.findById(accountId));
    return visibility === 'visible' ? game.id : null;
  }
}
