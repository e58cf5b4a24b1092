import sharp from 'sharp';
import type { Area } from '../../../browser/playtest-protocol.js';
import type { Picture } from './driver/messages.js';

/** How far a pixel may differ and still count as the same colour. It allows for JPEG artefacts. */
const NOISE = 12;
/** Keeps a canvas's border out of the sample. */
const MARGIN = 16;

async function isFlat(jpeg: Uint8Array, area?: Area): Promise<boolean> {
  const image = sharp(jpeg);
  if (area) {
    const { width, height } = await image.metadata();
    const [left, top] = [area.x, area.y].map(
      (start) => Math.round(Math.max(0, start)) + MARGIN,
    ) as [number, number];
    const size = {
      width: Math.round(Math.min(width, area.x + area.width)) - MARGIN - left,
      height: Math.round(Math.min(height, area.y + area.height)) - MARGIN - top,
    };
    // A canvas this small is not the Game's main view, so it may be blank.
    if (!(size.width > 100 && size.height > 100)) return false;
    image.extract({ left, top, ...size });
  }
  const pixels = await image.removeAlpha().raw().toBuffer();
  return pixels.every((value, index) => Math.abs(value - (pixels[index % 3] ?? 0)) <= NOISE);
}

/** What to tell the agent, if the picture is blank. */
export async function blankness({ jpeg, canvas }: Picture): Promise<string | undefined> {
  if (await isFlat(jpeg))
    return 'The screen is one flat colour at the end. Check that the Game draws, and inside the window.';
  if (!canvas || !(await isFlat(jpeg, canvas))) return undefined;
  return 'The largest canvas is one flat colour at the end. Check that the Game draws on it, or add steps that start the Game.';
}
