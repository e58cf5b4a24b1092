import { Body, Get, Post, Query, Res } from '@nestjs/common';
import { IsIn } from 'class-validator';
import type { FastifyReply } from 'fastify';
import { AccessService } from '../../modules/access/access.service.js';
import type { Account } from '../../modules/accounts/account.entity.js';
import { publicNameOf } from '../../modules/accounts/display-name.js';
import { ACCESS_MODES } from '../../modules/games/game.entity.js';
import type { AccessMode } from '../../modules/games/game.entity.js';
import { BuyersService } from '../../modules/store/ledger/buyers.service.js';
import { readPage } from '../../platform/paging.js';
import { counted } from '../../platform/text.js';
import { sendPage } from '../layout/send-page.js';
import { AskFirst, PostButton } from '../parts/buttons.js';
import { PersonLink } from '../parts/links.js';
import { PagedRows } from '../parts/navigation.js';
import { Empty, withOutcome } from '../parts/notices.js';
import { PageQuery } from '../parts/page.query.js';
import { AddPerson } from './add-person.js';
import { GameApp, OwnerOnly, OwnGame } from './game-app.js';
import type { GameView } from './game-app.js';
import { GameFrame } from './game-frame.js';
import { UsernameForm } from './username.form.js';

class ModeForm {
  @IsIn(ACCESS_MODES)
  mode!: AccessMode;
}

@GameApp('members')
@OwnerOnly()
export class MembersController {
  constructor(
    private readonly access: AccessService,
    private readonly buyers: BuyersService,
  ) {}

  @Get()
  async list(
    @OwnGame() view: GameView,
    @Query() query: PageQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const page = await readPage(query.page, (slice) => this.access.membersOf(view.game.id, slice));
    const path = `${view.path}/members`;
    const isOpen = view.game.accessMode === 'everyone';
    const buyers = await this.buyers.count(view.game.id);
    const paying = isOpen
      ? []
      : await this.buyers.among(
          view.game.id,
          page.items.map(({ id }) => id),
        );
    sendPage(
      reply,
      <GameFrame view={view} at="/members" query={query}>
        {view.game.status === 'draft' && (
          <p class="notice">
            This Game is a draft, so members cannot play it yet.{' '}
            {view.review?.status === 'pending' && view.review.pendingChanges.status ? (
              'They can once an admin approves it.'
            ) : (
              <a href={`${view.path}/settings`}>Publish it under Settings.</a>
            )}
          </p>
        )}
        <section class="card spread">
          <div>
            <h2>{isOpen ? 'Open to everyone' : 'For members only'}</h2>
            <small>
              A Game for members only is in no public listing. Admins can still play it.
            </small>
          </div>
          <ModeButton action={`${path}/mode`} isOpen={isOpen} buyers={buyers} />
        </section>
        <AddPerson action={path} label="Add member" />
        <PagedRows
          page={page}
          path={path}
          empty={
            <Empty title="No members">Those you add find the Game under Shared with me.</Empty>
          }
          row={(person) => (
            <>
              <div>
                {person.suspendedAt ? publicNameOf(person) : <PersonLink person={person} />}
                <small>@{person.username}</small>
              </div>
              <RemoveButton
                action={`${path}/remove`}
                person={person}
                hasPaid={paying.includes(person.id)}
              />
            </>
          )}
        />
      </GameFrame>,
    );
  }

  @Post()
  async add(
    @OwnGame() view: GameView,
    @Body() { username }: UsernameForm,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.access.addMember(...view.target, username);
    void reply.redirect(withOutcome(`${view.path}/members`, 'saved'), 303);
  }

  @Post('remove')
  async remove(
    @OwnGame() { target, path }: GameView,
    @Body() { username }: UsernameForm,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.access.removeMember(...target, username);
    void reply.redirect(withOutcome(`${path}/members`, 'removed'), 303);
  }

  @Post('mode')
  async setMode(
    @OwnGame() { target, path }: GameView,
    @Body() { mode }: ModeForm,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.access.setMode(...target, mode);
    void reply.redirect(withOutcome(`${path}/members`, 'saved'), 303);
  }
}

function RemoveButton({
  action,
  person: { id, username },
  hasPaid,
}: {
  action: string;
  person: Pick<Account, 'id' | 'username'>;
  hasPaid: boolean;
}) {
  const form = { action, fields: { username }, label: 'Remove' };
  if (!hasPaid) return <PostButton {...form} look="danger" />;
  return (
    <AskFirst
      {...form}
      id={`remove-${id}`}
      confirm="Remove them anyway"
      question={`@${username} has paid for this Game or something in it. They can then no longer play it, and they are not refunded.`}
    />
  );
}

function ModeButton({
  action,
  isOpen,
  buyers,
}: {
  action: string;
  isOpen: boolean;
  buyers: number;
}) {
  const form = {
    action,
    fields: { mode: isOpen ? 'members' : 'everyone' },
    label: isOpen ? 'Keep it for members' : 'Open it to everyone',
  };
  if (!isOpen || buyers === 0) return <PostButton {...form} look="quiet" />;
  return (
    <AskFirst
      {...form}
      id="mode"
      confirm="Close it anyway"
      question={`This Game has ${counted(buyers, 'buyer')}. Those who are not members can then no longer play it, and they are not refunded.`}
    />
  );
}
