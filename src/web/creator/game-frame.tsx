import type { ComponentChildren } from 'preact';
import type { Game } from '../../modules/games/game.entity.js';
import type { Review } from '../../modules/review/review.entity.js';
import { Layout } from '../layout/layout.js';
import { Cover } from '../parts/cover.js';
import { Tabs } from '../parts/navigation.js';
import { Done, FormError } from '../parts/notices.js';
import type { GameView } from './game-app.js';

const SECTIONS = {
  '': 'Overview',
  '/versions': 'Versions',
  '/leaderboards': 'Leaderboards',
  '/reports': 'Reports',
  '/members': 'Members',
  '/sharing': 'Sharing',
  '/settings': 'Settings',
};

const FOR_THE_OWNER = ['/members', '/sharing'];

interface Props {
  view: GameView;
  at: keyof typeof SECTIONS;
  query?: { done?: string };
  children: ComponentChildren;
}

export function GameFrame({
  view: { account, game, review, path, isOwner },
  at,
  query = {},
  children,
}: Props) {
  const links = Object.fromEntries(
    Object.entries(SECTIONS)
      .filter(([end]) => isOwner || !FOR_THE_OWNER.includes(end))
      .map(([end, text]) => [path + end, text]),
  );
  return (
    <Layout title={`${game.title} · ${SECTIONS[at]}`} account={account}>
      <main class="page stack">
        <a href="/app">← My Games</a>
        <div class="spread">
          <div class="identity">
            <Cover game={game} />
            <div>
              <h1>
                <bdi>{game.title}</bdi>
              </h1>
              <Badges game={game} review={review} account={account} />
            </div>
          </div>
          {game.status !== 'suspended' && (
            <a class="button" href={`/play/${game.slug}`}>
              Play
            </a>
          )}
        </div>
        <Tabs label="This Game" links={links} at={path + at} />
        <Done query={query} />
        {game.status === 'suspended' && (
          <FormError
            message={`An admin suspended this Game, so nobody can play or change it.\n${game.suspension?.reason ?? ''}`}
          />
        )}
        {review && <ReviewNotice review={review} />}
        {children}
      </main>
    </Layout>
  );
}

export function Badges({
  game,
  review,
  account,
}: {
  game: Game;
  review: Review | null | undefined;
  account: { id: string };
}) {
  return (
    <span class="badges">
      <span class={`badge ${game.status}`}>{game.status}</span>
      {game.ownerId !== account.id && <span class="badge">you are an editor</span>}
      {game.accessMode === 'members' && <span class="badge">members only</span>}
      {review && <span class={`badge ${review.status}`}>review {review.status}</span>}
    </span>
  );
}

export function ReviewNotice({ review: { status, reason, pendingChanges } }: { review: Review }) {
  const what = pendingChanges.status
    ? 'request to publish'
    : `new ${Object.keys(pendingChanges).join(' and ')}`;
  if (status === 'rejected') {
    return (
      <FormError
        message={`An admin rejected your ${what}. Fix it, and ask again under Settings.\n${reason ?? ''}`}
      />
    );
  }
  return (
    <p class="notice">
      An admin has yet to approve your {what}. Until then{' '}
      {pendingChanges.status ? 'the Game stays a draft' : 'players see the earlier text'}.
    </p>
  );
}
