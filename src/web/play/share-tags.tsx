import type { Game } from '../../modules/games/game.entity.js';
import { withQuery } from '../parts/navigation.js';

interface Props {
  game: Game;
  playUrl: string;
  coverUrl: string | null;
  isListed: boolean;
  isEmbeddable?: boolean;
}

/** What search engines and link previews read. */
export function ShareTags({ game, playUrl, coverUrl, isListed, isEmbeddable }: Props) {
  const oembedUrl = new URL(withQuery('/oembed', { url: playUrl, format: 'json' }), playUrl).href;
  return (
    <>
      <meta property="og:title" content={game.title} />
      <meta property="og:type" content="website" />
      <meta property="og:site_name" content="MiraDock" />
      <meta property="og:url" content={playUrl} />
      <meta name="twitter:card" content={coverUrl ? 'summary_large_image' : 'summary'} />
      {game.description && (
        <meta name="description" property="og:description" content={game.description} />
      )}
      {coverUrl && <meta property="og:image" content={coverUrl} />}
      {isEmbeddable && (
        <link rel="alternate" type="application/json+oembed" href={oembedUrl} title={game.title} />
      )}
      {isListed ? (
        <link rel="canonical" href={playUrl} />
      ) : (
        <meta name="robots" content="noindex" />
      )}
    </>
  );
}
