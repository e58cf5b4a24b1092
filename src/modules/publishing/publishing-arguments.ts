import { z } from 'zod/v3';
import { anyText, text, uuid } from '../../mcp/argument-schemas.js';
import { htmlArgument, MAX_HTML_LENGTH } from '../game-sdk/html-argument.js';
import { gameReference, metadataArguments, slugArgument } from '../games/game-arguments.js';
import { CREATOR_STATUSES } from '../games/game.entity.js';
import { pathArgument } from '../versions/version-arguments.js';

export const newGame = metadataArguments.extend({
  slug: slugArgument
    .optional()
    .describe('The last part of the play URL. Made from the title if left out.'),
  html: htmlArgument,
  publish: z
    .boolean()
    .optional()
    .describe('true lets everyone play at once. Otherwise it is a draft.'),
});

export const gameUpdate = metadataArguments.partial().extend({
  gameId: gameReference.shape.gameId,
  slug: slugArgument
    .optional()
    .describe('Alone, it names the Game. With gameId, it is the new slug.'),
  html: htmlArgument.optional(),
  publish: z.boolean().optional().describe('true means status "published", false means "draft".'),
  status: z
    .enum(CREATOR_STATUSES)
    .optional()
    .describe(
      'draft: only you and its editors. unlisted: anyone with the link. published: everyone.',
    ),
  stage: z
    .boolean()
    .optional()
    .describe('true holds the change back from players until publish_staged.'),
});

export const gameEdit = gameReference.extend({
  baseVersionId: uuid().describe('The versionId that you read, from get_game_source.'),
  edits: z
    .array(
      z
        .object({
          path: pathArgument.optional().describe('The file to patch. By default the page.'),
          oldText: anyText({ min: 1, max: MAX_HTML_LENGTH }).describe(
            'Exact text, which must occur once.',
          ),
          newText: anyText({ max: MAX_HTML_LENGTH }),
          replaceAll: z.boolean().optional().describe('true replaces oldText wherever it occurs.'),
        })
        .strict(),
    )
    .max(50)
    .optional(),
  files: z
    .array(
      z.object({ path: pathArgument, text: anyText({ max: MAX_HTML_LENGTH }).nullable() }).strict(),
    )
    .max(50)
    .optional()
    .describe(
      'Whole text files to add or replace, before the edits. A null text deletes any file.',
    ),
  stage: gameUpdate.shape.stage,
});

export const MAX_NOTES_LENGTH = 1000;

export const gameRelease = gameReference.extend({
  versionId: uuid().describe('From list_game_versions, or staged.versionId.'),
  notes: text({ max: MAX_NOTES_LENGTH })
    .transform((notes) => notes.trim())
    .optional()
    .describe('What changed, written for players. With the live version, "" takes its notes back.'),
  overwrite: z
    .boolean()
    .optional()
    .describe('true releases a staged version even if that undoes a newer live change.'),
});

export type GameRelease = z.output<typeof gameRelease>;
export type GameEdit = z.output<typeof gameEdit>;
export type NewGame = z.output<typeof newGame>;
export type GameUpdate = z.output<typeof gameUpdate>;
