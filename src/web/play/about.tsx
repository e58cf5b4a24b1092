import type { Card } from '../../modules/catalogue/catalogue.service.js';
import type { PlayPageData } from '../../modules/plays/access/play-pages.service.js';
import { Cards } from '../parts/cards.js';
import { withQuery } from '../parts/navigation.js';
import { Achievements, Boards, OwnReports, Reactions, TipButton } from './community.js';
import { ReleaseNotes } from './releases.js';
import { Remixes } from './remixes.js';
import { SaveLinks } from './saves.js';

function playerCount({ minPlayers, maxPlayers }: PlayPageData['game']): string {
  if (maxPlayers === 1) return '1 player';
  return `${minPlayers === maxPlayers ? '' : `${minPlayers} to `}${maxPlayers} players`;
}

export function About({
  play,
  here,
  similar,
}: {
  play: PlayPageData;
  here: string;
  similar: Card[];
}) {
  const { game, player, preview, surroundings } = play;
  const savedWhere = player.isGuest || preview ? 'in this browser' : 'to your account';
  return (
    <aside id="play-about" class="play-about" aria-labelledby="play-about-title">
      <h2 id="play-about-title">
        About <bdi>{game.title}</bdi>
      </h2>
      {game.description && (
        <p class="play-description" dir="auto">
          {game.description}
        </p>
      )}
      <Remixes play={play} />
      <ul class="play-tags">
        <li>{playerCount(game)}</li>
        {game.genreTags.map((genre) => (
          <li dir="auto">
            <a href={withQuery('/games', { genre })}>{genre}</a>
          </li>
        ))}
      </ul>
      <p class="play-player">
        Playing as <bdi>{player.displayName}</bdi>. Progress is saved {savedWhere}.
      </p>
      <SaveLinks />
      <Reactions />
      <TipButton isShown={surroundings.takesTips} />
      <Achievements here={here} />
      <Boards here={here} />
      <OwnReports />
      <ReleaseNotes notes={surroundings.releaseNotes} />
      {similar.length > 0 && (
        <section class="play-section" aria-labelledby="play-similar-title">
          <h2 id="play-similar-title">More like this</h2>
          <Cards games={similar} />
        </section>
      )}
      {!preview && (
        <p class="play-player">
          <a href={`/play/${game.slug}/abuse`}>Report abuse to the admins</a>
        </p>
      )}
    </aside>
  );
}
