import {
  Body,
  Controller,
  Get,
  Param,
  ParseUUIDPipe,
  Post,
  Query,
  Redirect,
  Res,
} from '@nestjs/common';
import { IsString } from 'class-validator';
import type { FastifyReply } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import { ReviewQueueService } from '../../modules/moderation/review-queue.service.js';
import type { Waiting } from '../../modules/moderation/review-queue.service.js';
import { Settings } from '../../platform/config/settings.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { readPage } from '../../platform/paging.js';
import { sendPage } from '../layout/send-page.js';
import { AskFirst, PostButton } from '../parts/buttons.js';
import { PersonAndUsername } from '../parts/links.js';
import { PagedRows } from '../parts/navigation.js';
import { Empty } from '../parts/notices.js';
import { PageQuery } from '../parts/page.query.js';
import { Time } from '../parts/time.js';
import { AdminFrame, Reason, ReasonField } from './admin-frame.js';

class ApprovalForm {
  @IsString()
  revision!: string;
}

class RejectionForm extends ApprovalForm {
  @Reason()
  reason!: string;
}

@Controller('admin')
@Allow('admin')
export class ReviewQueueController {
  constructor(
    private readonly settings: Settings,

    private readonly queue: ReviewQueueService,
  ) {}

  @Get()
  async list(
    @Query() query: PageQuery,
    @CurrentAccount() admin: Account,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const page = await readPage(query.page, (slice) => this.queue.list(admin, slice), 20);
    sendPage(
      reply,
      <AdminFrame account={admin} at="/admin">
        <PagedRows
          page={page}
          path="/admin"
          empty={
            <Empty title="Nothing is waiting">
              {!this.settings.PUBLISH_REVIEW &&
                'Review is off. The operator turns it on with PUBLISH_REVIEW.'}
            </Empty>
          }
          row={(waiting) => <Request {...waiting} />}
        />
      </AdminFrame>,
    );
  }

  @Post('reviews/:gameId/approve')
  @Redirect('/admin', 303)
  approve(
    @Param('gameId', ParseUUIDPipe) gameId: string,
    @Body() { revision }: ApprovalForm,
    @CurrentAccount() admin: Account,
  ): Promise<void> {
    return this.queue.approve(admin, gameId, revision);
  }

  @Post('reviews/:gameId/reject')
  @Redirect('/admin', 303)
  reject(
    @Param('gameId', ParseUUIDPipe) gameId: string,
    @Body() { revision, reason }: RejectionForm,
    @CurrentAccount() admin: Account,
  ): Promise<void> {
    return this.queue.reject(admin, gameId, revision, reason);
  }
}

function Request({
  game,
  review: { pendingChanges, requestedAt },
  coverUrl,
  notes,
  revision,
  owner,
  mayApprove,
}: Waiting) {
  const path = `/admin/reviews/${game.id}`;
  const { title, description, genreTags, coverImageUrl } = game;
  return (
    <div class="stack tight">
      <div>
        <strong>
          <bdi>{title}</bdi>
        </strong>{' '}
        <span class="badge">
          {pendingChanges.status ? `first publish, as ${pendingChanges.status}` : 'new text'}
        </span>{' '}
        {!mayApprove && (
          <span class="badge suspended">
            {owner.isSuspended ? 'Creator suspended' : 'Game suspended'}
          </span>
        )}
        <small>
          By <PersonAndUsername person={owner} />, <Time at={requestedAt} />
        </small>
      </div>
      {pendingChanges.status && coverUrl && <img src={coverUrl} alt="Its cover" width="240" />}
      {pendingChanges.status ? (
        <Facts
          facts={{
            Slug: game.slug,
            Description: description,
            Tags: genreTags.join(', '),
            'Cover URL': coverImageUrl,
          }}
        />
      ) : (
        <Facts
          facts={{
            ...('title' in pendingChanges && { 'New title': pendingChanges.title }),
            ...('description' in pendingChanges && {
              Description: description,
              'New description': pendingChanges.description,
            }),
          }}
        />
      )}
      {notes.length > 0 && (
        <dl class="facts">
          {notes.map((text) => (
            <>
              <dt>Release notes</dt>
              <dd class="lines" dir="auto">
                {text}
              </dd>
            </>
          ))}
        </dl>
      )}
      <div class="actions">
        {mayApprove && (
          <PostButton action={`${path}/approve`} fields={{ revision }} label="Approve" />
        )}
        <a class="button quiet" href={`/play/${game.slug}?version=review`}>
          Play it
        </a>
        <AskFirst
          id={`reject-${game.id}`}
          action={`${path}/reject`}
          fields={{ revision }}
          label="Reject"
          confirm="Reject it"
          question="The Creator and their agent will read your reason."
        >
          <ReasonField label="Reason" />
        </AskFirst>
      </div>
    </div>
  );
}

function Facts({ facts }: { facts: Record<string, string | null | undefined> }) {
  return (
    <dl class="facts">
      {Object.entries(facts).map(([name, value]) => (
        <>
          <dt>{name}</dt>
          <dd class="lines" dir="auto">
            {value?.length ? value : '(none)'}
          </dd>
        </>
      ))}
    </dl>
  );
}
