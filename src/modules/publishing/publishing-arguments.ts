import { z } from 'zod/v3';
import { htmlArgument } from '../game-sdk/html-argument.js';
import { gameReference, metadataArguments, slugArgument } from '../games/game-arguments.js';
import { CREATOR_STATUSES } from '../games/game.entity.js';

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
    .describe('draft: only you. unlisted: anyone with the link. published: everyone.'),
  stage: z
    .boolean()
    .optional()
    .describe('true holds the change back from players until publish_staged.'),
});

export type NewGame = z.output<typeof newGame>;
export type GameUpdate = z.output<typeof gameUpdate>;
