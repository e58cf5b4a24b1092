import type { PlayConfig } from '../../browser/play-config.js';
import type { Account } from '../../modules/accounts/account.entity.js';
import type { Card } from '../../modules/catalogue/catalogue.service.js';
import type { PlayPageData } from '../../modules/plays/access/play-pages.service.js';
import { isEmbeddable, type Preview } from '../../modules/plays/access/play.js';
import type { Settings } from '../../platform/config/settings.js';
import { assetUrl } from '../asset-urls.js';
import { Layout } from '../layout/layout.js';
import { PersonLink } from '../parts/links.js';
import { About } from './about.js';
import { Controls } from './controls.js';
import { EmbedLayout } from './embed/embed-layout.js';
import { LinkBack, StartPoster } from './embed/poster.js';
import { NewVersionNotice } from './releases.js';
import { ShareTags } from './share-tags.js';
import { Stage } from './stage.js';

const BANNERS: Record<Preview | 'suspended', { label: string; note: string }> = {
  draft: { label: 'Draft', note: 'Players cannot see this page.' },
  staged: { label: 'Staged version', note: 'Nobody else gets it until you publish it.' },
  version: { label: 'Preview of a version', note: 'Players cannot see this page.' },
  review: { label: 'Under review', note: 'You see it as an admin.' },
  suspended: { label: 'Suspended', note: 'Only admins can play it.' },
  test: { label: 'Test link', note: 'You are playing as a tester.' },
};

interface Props {
  play: PlayPageData;
  account: Account | null;
  /** This page's own path and query. */
  here: string;
  playUrl: string;
  coverUrl: string | null;
  similar: Card[];
  gameOrigin: string | null;
  settings: Settings;
}

function Head({ play: { game, access, preview }, playUrl, coverUrl }: Props) {
  return (
    <>
      <link rel="stylesheet" href={assetUrl('play.css')} />
      <script type="module" src={assetUrl('play.js')} />
      <ShareTags
        game={game}
        playUrl={playUrl}
        coverUrl={coverUrl}
        isListed={!preview && access.allows('list')}
        isEmbeddable={!preview && isEmbeddable(access)}
      />
    </>
  );
}

export function PlayPage(props: Props) {
  const { play, account, here, settings } = props;
  const { game, access, preview, player, documentPath, ticket, isEmbedded = false } = play;
  const Shell = isEmbedded ? EmbedLayout : Layout;
  const { id: gameId, title, orientation } = game;
  const banner = preview && BANNERS[access.isSuspended ? 'suspended' : preview];
  const config: PlayConfig = {
    gameId,
    versionId: play.versionId,
    title,
    orientation,
    documentPath,
    gameOrigin: props.gameOrigin,
    bytes: play.bytes,
    hidesIndexedDb: play.hidesIndexedDb,
    ticket,
    accountId: play.account?.id ?? null,
    openedAt: play.openedAt.getTime(),
    preview,
    isEmbedded,
    player,
    saveLimitBytes: settings.LIMIT_SAVE_BYTES,
    roomLimits: {
      messageBytes: settings.LIMIT_ROOM_MESSAGE_BYTES,
      stateBytes: settings.LIMIT_ROOM_STATE_BYTES,
      awaySeconds: settings.LIMIT_ROOM_AWAY_SECONDS,
      holdSeconds: settings.LIMIT_ROOM_HOLD_SECONDS,
    },
    maySnapshot: access.allows('snapshot'),
    hasBoards: play.surroundings.hasBoards,
    hasReports: play.surroundings.hasReports,
    achievements: { ...play.surroundings.achievements, ...(preview && { unlocked: [] }) },
  };
  return (
    <Shell
      title={title}
      account={account}
      next={here}
      head={<Head {...props} />}
      bodyClass="play-body"
    >
      <main id="play-root" class="play" data-config={JSON.stringify(config)}>
        {banner && (
          <p class="play-banner" role="note">
            <strong>{banner.label}.</strong> {banner.note} Saves, scores and purchases here are not
            real.
          </p>
        )}
        {!preview && game.phoneProblem && (
          <p class="play-banner on-phones" role="note">
            This Game needs a big screen.
          </p>
        )}
        <Stage orientation={orientation} here={here} />
        {isEmbedded && <StartPoster title={title} coverUrl={props.coverUrl} />}
        <div class="play-bar">
          {!isEmbedded && (
            <a class="play-control play-home" href="/" title="Home">
              <img src={assetUrl('logo.svg')} alt="Home" width="28" height="28" />
            </a>
          )}
          <div class="play-name">
            <h1>
              <bdi>{title}</bdi>
            </h1>
            <p>
              by <PersonLink person={access.owner} />
            </p>
          </div>
          <NewVersionNotice />
          {isEmbedded && <LinkBack here={here} />}
          <Controls hasBoards={play.surroundings.hasBoards} />
        </div>
        <About play={play} here={here} similar={props.similar} />
      </main>
    </Shell>
  );
}
