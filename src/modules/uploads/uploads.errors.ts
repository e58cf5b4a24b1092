import { defineErrors } from '../../platform/errors.js';
import type { ErrorDescription } from '../../platform/errors.js';
import { formatBytes, quote } from '../../platform/text.js';

const refused = (problem: string): ErrorDescription => ({
  code: 'validation_error',
  text: `Nothing was saved. ${problem}`,
});

export const UploadErrors = defineErrors({
  deadLink: () => ({
    code: 'not_found',
    forAgents:
      'This upload URL is unknown or has expired, or its credential was revoked. Get a new one with create_upload.',
  }),
  spentLink: () => ({
    code: 'not_found',
    forAgents:
      'This upload URL has already taken an upload, so this one was not saved. get_game shows the result. For another upload, call create_upload again.',
    httpStatus: 410,
  }),
  nameAfterLink: () => ({
    code: 'not_found',
    forAgents:
      "Nothing was saved, because a file name follows the upload URL. curl adds one if the URL ends in a slash. Send again to the URL exactly as it was given. To choose the file's path, give create_upload a path.",
  }),
  noTarget: () => ({
    code: 'validation_error',
    forAgents: 'Give slug or gameId to change a Game, or title to make a new one.',
  }),
  notForNewGame: () => ({
    code: 'validation_error',
    forAgents:
      'title without gameId makes a new Game, which takes neither stage nor path. To change a Game, give its slug and no title.',
  }),
  sentAsForm: () => ({
    code: 'bad_request',
    forAgents: 'The body must be the file itself, not a form. Send it with curl -T FILE URL.',
  }),
  uploadStalled: ({ seconds }: { seconds: number }) => ({
    code: 'bad_request',
    text: `Nothing arrived for ${seconds} seconds, so the upload was given up. Send it again.`,
    httpStatus: 408,
  }),
  emptyUpload: () => refused('The file is empty. Check its name, and send it again.'),
  otherArchive: () => refused('That kind of archive cannot be opened. Pack the Game as a zip.'),
  pageTooLarge: ({ limit }: { limit: number }) =>
    refused(
      `The page is over the limit of ${formatBytes(limit)}. Move its data into files of their own, and upload them all as a zip.`,
    ),
  pageNotUtf8: ({ path }: { path: string }) =>
    refused(`The page ${quote(path)} is not UTF-8 text. Save it as UTF-8, and try again.`),
  coverWithoutGame: () =>
    refused(
      'That is an image, and a new Game needs a zip or an HTML file. Upload its cover afterwards.',
    ),
  coverNotStaged: () => ({
    code: 'validation_error',
    forAgents:
      'Nothing was saved. An image with no path is a cover, which cannot be staged. Call create_upload again: with path to add it as a file, or without stage to set the cover.',
  }),
  zipDamaged: () => refused('The zip is cut off or damaged. Make it again, and send all of it.'),
  entryDamaged: ({ path }: { path: string }) =>
    refused(
      `${quote(path)} does not match the size or checksum that the zip gives it. Make the zip again.`,
    ),
  entryEncrypted: ({ path }: { path: string }) =>
    refused(`${quote(path)} is encrypted. Make the zip without a password.`),
  entryMethodUnknown: ({ path }: { path: string }) =>
    refused(
      `${quote(path)} is packed by an unusual method. Make the zip with Deflate, the usual one.`,
    ),
  entryIsLink: ({ path }: { path: string }) =>
    refused(`${quote(path)} is a link. Put the file itself in its place.`),
  entryTwice: ({ path }: { path: string }) => refused(`${quote(path)} occurs twice. Keep one.`),
  noPage: () =>
    refused('There is no HTML page among the files. Add the index.html that starts the Game.'),
  severalPages: ({ paths }: { paths: string[] }) =>
    refused(
      `Any of ${paths.slice(0, 5).map(quote).join(', ')} could start the Game. Name the right one index.html, and put it in the top folder.`,
    ),
  keepListUnreadable: ({ path }: { path: string }) =>
    refused(
      `${path} must be a JSON object from paths to SHA-256 hashes. Correct it, or leave it out.`,
    ),
  keptFileGone: ({ path }: { path: string }) =>
    refused(
      `The Game does not hold the content that was to be kept as ${quote(path)}. Send that file too.`,
    ),
});
