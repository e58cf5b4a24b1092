import { z } from 'zod/v3';
import { label, NOT_STORABLE, text, uuid } from '../../mcp/argument-schemas.js';
import { isStorable } from '../../platform/text.js';
import { ORIENTATIONS } from './game.entity.js';
import { isScreenshotLink } from './screenshot-links.js';
import { SLUG } from './slugs.js';

const MAX_URL_LENGTH = 2048;

export const slugArgument = z
  .string()
  .regex(SLUG, 'Must be 3 to 64 lower-case letters, digits and hyphens, such as "space-hop"');

/** How a tool is told which Game to act on. */
export const gameReference = z.object({
  gameId: uuid().optional().describe("The Game's id. Give this or slug."),
  slug: slugArgument.optional().describe("The last part of the Game's play URL."),
});

export type GameReference = z.output<typeof gameReference>;

const playerCount = z.number().int().min(1).max(1000);

const coverUrl = z
  .string()
  .url('Must be a whole URL, such as https://example.com/cover.png')
  .refine(
    (url) => !isScreenshotLink(url),
    "Is a screenshot's link, which soon expires. To make it the cover, give it to set_game_image as imageBase64",
  )
  .refine((url) => /^\s*https:\/\//i.test(url) || isScreenshotLink(url), 'Must start with https://')
  .refine((url) => url.length <= MAX_URL_LENGTH, `Must be at most ${MAX_URL_LENGTH} characters`)
  .refine(isStorable, NOT_STORABLE)
  .transform((url) => url.trim());

export const metadataArguments = z.object({
  title: label(200).describe('The name that players see.'),
  description: text({ max: 5000 })
    .nullable()
    .optional()
    .describe('Plain text for the play page: the idea and the controls. null removes it.'),
  genreTags: z.array(label(64)).max(20).optional().describe('Such as "puzzle" or "arcade".'),
  coverImageUrl: coverUrl
    .nullable()
    .optional()
    .describe('An https link to a cover picture. null removes it.'),
  orientation: z
    .enum(ORIENTATIONS)
    .optional()
    .describe('How a phone should be held. A new Game starts with "any".'),
  minPlayers: playerCount.optional().describe('At most maxPlayers. A new Game starts with 1.'),
  maxPlayers: playerCount.optional().describe('A new Game starts with 1.'),
});
