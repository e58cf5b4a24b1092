import { Controller, Get, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import { AuditService } from '../../modules/moderation/audit.service.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { readPage } from '../../platform/paging.js';
import { sendPage } from '../layout/send-page.js';
import { PagedRows } from '../parts/navigation.js';
import { Empty } from '../parts/notices.js';
import { PageQuery } from '../parts/page.query.js';
import { Time } from '../parts/time.js';
import { AdminFrame } from './admin-frame.js';

@Controller('admin/audit')
@Allow('admin')
export class AuditController {
  constructor(private readonly audit: AuditService) {}

  @Get()
  async list(
    @Query() query: PageQuery,
    @CurrentAccount() admin: Account,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    sendPage(
      reply,
      <AdminFrame account={admin} at="/admin/audit">
        <PagedRows
          page={await readPage(query.page, (slice) => this.audit.latest(slice))}
          path="/admin/audit"
          empty={<Empty title="No admin has done anything yet" />}
          row={({ actor, action, subject, reason, createdAt }) => (
            <div>
              {actor} {action}{' '}
              <strong>
                <bdi>{subject}</bdi>
              </strong>
              {reason && <blockquote dir="auto">{reason}</blockquote>}
              <small>
                <Time at={createdAt} />
              </small>
            </div>
          )}
        />
      </AdminFrame>,
    );
  }
}
