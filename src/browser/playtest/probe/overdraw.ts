import { wrap } from '../../runtime/patch.js';

type Pen = CanvasRenderingContext2D;
type Picture = HTMLCanvasElement | HTMLImageElement | ImageBitmap;
type Rectangle = [x: number, y: number, width: number, height: number];

/** Smaller areas are sprites, and not worth a look. */
const MIN_AREA = 10_000;
/** A canvas can change, so it is looked at again after this many uses. */
const USES_PER_LOOK = 120;

const { OffscreenCanvas } = window;
const looks = new WeakMap<Picture, { isOpaque: boolean; uses: number }>();

function hidesAll(pen: Pen, [x, y, width, height]: Rectangle): boolean {
  if (!(width * height >= MIN_AREA) || pen.globalAlpha !== 1) return false;
  const { a, b, c, d, e, f } = pen.getTransform();
  const [left, top] = [a * x + e, d * y + f];
  const gaps = [
    left,
    top,
    pen.canvas.width - left - a * width,
    pen.canvas.height - top - d * height,
  ];
  return (
    b === 0 &&
    c === 0 &&
    gaps.every((gap) => gap < 0.001) &&
    pen.globalCompositeOperation === 'source-over' &&
    pen.filter === 'none'
  );
}

function isOpaque(picture: Picture): boolean {
  const known = looks.get(picture);
  if (known && known.uses++ < USES_PER_LOOK) return known.isOpaque;
  const look = { isOpaque: false, uses: 0 };
  looks.set(picture, look);
  try {
    const { width, height } = picture;
    const copy = new OffscreenCanvas(width, height).getContext('2d');
    copy?.drawImage(picture, 0, 0, width, height);
    const { data } = copy?.getImageData(0, 0, width, height) ?? { data: [] };
    let alpha = 3;
    while (data[alpha] === 255) alpha += 4;
    look.isOpaque = data.length > 0 && alpha > data.length;
  } catch {
    // It is empty, or from another origin.
  }
  return look.isOpaque;
}

function clear(pen: Pen): void {
  pen.save();
  pen.resetTransform();
  pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.restore();
}

/**
 * Chromium skips the drawing that waits when a canvas is cleared, but not when it is painted over.
 * So a background that hides everything is given a clear first, which leaves the same picture.
 */
export function skipHiddenDrawing(): void {
  const { prototype } = CanvasRenderingContext2D;
  wrap(prototype, 'fillRect', (call, args, pen) => {
    // A colour reads as `#rrggbb` only if it is opaque.
    const isSolid = () => typeof pen.fillStyle === 'string' && pen.fillStyle.startsWith('#');
    if (hidesAll(pen, args as Rectangle) && isSolid()) clear(pen);
    return call(...args);
  });
  wrap(prototype, 'drawImage', (call, args, pen) => {
    const [picture, x, y, width = picture?.width, height = picture?.height] = args as [
      Picture?,
      ...number[],
    ];
    const isWhole = picture && picture !== pen.canvas && args.length <= 5;
    if (isWhole && hidesAll(pen, [x, y, width, height] as Rectangle) && isOpaque(picture))
      clear(pen);
    return call(...args);
  });
}
