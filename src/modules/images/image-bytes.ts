import { AppError } from '../../platform/errors.js';
import { formatBytes } from '../../platform/text.js';

// eslint-disable-next-line no-control-regex -- these are the files' first bytes
const SIGNATURES = /^(\x89PNG\r\n\x1a\n|\xff\xd8\xff|RIFF.{4}WEBP)/s;

/** Refuses what can be refused without a decoder, so that no other format ever reaches one. */
export function assertImageBytes(bytes: Buffer, limit: number): void {
  if (bytes.length > limit) {
    throw new AppError(
      'validation_error',
      `The image is over the limit of ${formatBytes(limit)}. Scale it down to 1280x720, or save it as JPEG.`,
      { limit_bytes: limit },
    );
  }
  if (!SIGNATURES.test(bytes.toString('latin1', 0, 12))) {
    throw new AppError(
      'validation_error',
      'The bytes are not a PNG, JPEG or WebP file. Convert SVG, GIF and other formats to one of those.',
    );
  }
}
