import { defineErrors } from '../../platform/errors.js';
import { formatBytes } from '../../platform/text.js';

export const ImageErrors = defineErrors({
  imageTooLarge: ({ limit }: { limit: number }) => ({
    code: 'validation_error',
    text: `The image is over the limit of ${formatBytes(limit)}. Scale it down to 1280x720, or save it as JPEG.`,
    details: { limit_bytes: limit },
  }),
  notAnImage: () => ({
    code: 'validation_error',
    text: 'The bytes are not a PNG, JPEG or WebP file. Convert SVG, GIF and other formats to one of those.',
  }),
  unknownImage: () => ({
    code: 'not_found',
    forAgents: "There is no such image. get_game has the current one's URL.",
    forPeople: 'There is no image at this address. It may have been replaced.',
  }),
  deadScreenshotLink: () => ({
    code: 'not_found',
    forAgents:
      'This screenshot link is unknown or has expired. playtest_game takes new screenshots.',
    forPeople:
      'There is no screenshot at this address. Links to screenshots expire after a short time.',
  }),
  noSuchOwnScreenshot: () => ({
    code: 'not_found',
    forAgents:
      "That screenshot has expired, or is not one of this account's. Take a new one with playtest_game, and send its link exactly as it is given.",
  }),
  imageRefused: ({ problem }: { problem: string }) => ({
    code: 'validation_error',
    text: `${problem} The Game's image is unchanged.`,
  }),
  imageStillQueued: ({ seconds }: { seconds: number }) => ({
    code: 'internal',
    forAgents: `The image is queued, but no worker finished it within ${seconds} s. Do not send it again: get_game shows it once a worker has run. The server's operator starts one with \`miradock worker\`.`,
    forPeople:
      'The image is saved, and will show once the server has processed it. Do not send it again.',
    details: { queued: true },
  }),
});
