import type { ShownCredit } from '../../modules/plays/access/credits.read-model.js';
import type { PlayPageData } from '../../modules/plays/access/play-pages.service.js';
import { GameLink, PersonLink } from '../parts/links.js';

/** What the Game is a remix of, and whether it may be remixed in turn. */
export function Remixes({ play: { game, preview, surroundings } }: { play: PlayPageData }) {
  return (
    <>
      <Credits credits={surroundings.credits} />
      {game.allowsRemixes && !preview && (
        <p class="play-player">
          Make your own version: <a href="/app/mcp">ask your agent</a> to remix{' '}
          <code>{game.slug}</code>.
        </p>
      )}
    </>
  );
}

export function Credits({ credits }: { credits: ShownCredit[] }) {
  if (credits.length === 0) return null;
  return (
    <p class="play-player">
      {credits.map((credit, index) => (
        <>
          {index === 0 ? 'A remix of ' : ', which builds on '}
          <Original {...credit} />
        </>
      ))}
      .
    </p>
  );
}

function Original({ title, slug, creator }: ShownCredit) {
  const name = title === null ? 'a suspended Game' : <bdi>{title}</bdi>;
  return (
    <>
      {title !== null && slug !== null ? <GameLink game={{ title, slug }} /> : name} by{' '}
      {creator ? <PersonLink person={creator} /> : 'a former Creator'}
    </>
  );
}
