import { renderToString } from 'preact-render-to-string';
import type { Game } from '../../../modules/games/game.entity.js';

export interface Size {
  width: number;
  height: number;
}

const SIZES: Record<Game['orientation'], Size> = {
  any: { width: 720, height: 560 },
  landscape: { width: 800, height: 500 },
  portrait: { width: 400, height: 700 },
};

/** A frame can pass on to the Game only what the page around it has granted. */
const FEATURES =
  'accelerometer autoplay clipboard-write fullscreen gamepad gyroscope magnetometer screen-wake-lock web-share';

/** The size that suits a Game, made smaller in proportion if it must fit a limit. */
export function embedSize(
  { orientation }: Pick<Game, 'orientation'>,
  limit: Partial<Size> = {},
): Size {
  const { width, height } = SIZES[orientation];
  const scale = Math.min(1, (limit.width ?? width) / width, (limit.height ?? height) / height);
  const scaled = (length: number) => Math.max(1, Math.round(length * scale));
  return { width: scaled(width), height: scaled(height) };
}

/** The HTML that puts a Game on another site. */
export function embedCode(
  game: Pick<Game, 'title' | 'orientation'>,
  embedUrl: string,
  size = embedSize(game),
): string {
  return renderToString(
    <iframe
      src={embedUrl}
      title={game.title}
      {...size}
      style="max-width:100%;border:0"
      loading="lazy"
      allow={FEATURES.replaceAll(' ', '; ')}
    />,
  );
}
