import type { Game } from '../../modules/games/game.entity.js';

interface Props {
  game: Game;
  playUrl: string;
  coverUrl: string | null;
  isPreview: boolean;
}

/** What search engines and link previews read. */
export function ShareTags({ game, playUrl, coverUrl, isPreview }: Props) {
  return (
    <>
      <meta property="og:title" content={game.title} />
      {game.description && <meta name="description" content={game.description} />}
      {coverUrl && <meta property="og:image" content={coverUrl} />}
      {!isPreview && game.status === 'published' ? (
        <link rel="canonical" href={playUrl} />
      ) : (
        <meta name="robots" content="noindex" />
      )}
    </>
  );
}
