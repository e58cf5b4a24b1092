import { z } from 'zod/v3';
import { ACCESS_MODES, GAME_STATUSES, ORIENTATIONS } from '../games/game.entity.js';
import { imageOutput } from '../images/images.service.js';
import { boardDefinition } from '../leaderboards/board-arguments.js';
import { linksOutput } from '../plays/game-links.service.js';
import { stagedDetails } from '../publishing/staged-output.js';
import { reviewOutput } from '../review/review.service.js';
import { skuDefinition } from '../store/skus/sku-arguments.js';

export const gameOverview = linksOutput.extend({
  gameId: z.string(),
  slug: z.string(),
  title: z.string(),
  description: z.string().nullable(),
  genreTags: z.array(z.string()),
  status: z.enum(GAME_STATUSES),
  coverImageUrl: z.string().nullable(),
  ...imageOutput.shape,
  orientation: z.enum(ORIENTATIONS),
  minPlayers: z.number(),
  maxPlayers: z.number(),
  sdkVersion: z.number(),
  phoneProblem: z.string().optional().describe('Why it ranks lower on phones.'),
  leaderboards: z.array(boardDefinition),
  achievements: z.array(z.object({}).passthrough()).optional(),
  skus: z.array(skuDefinition),
  monetization: z.object({
    donations: z.boolean(),
    shop: z.boolean(),
    economyEnabled: z.boolean().describe('Whether this server takes payments.'),
  }),
  currentVersionId: z.string(),
  versionCount: z.number(),
  staged: stagedDetails.nullable(),
  accessMode: z.enum(ACCESS_MODES),
  memberCount: z.number(),
  sharing: z.object({ embed: z.boolean(), remix: z.boolean() }),
  remixOf: z.array(z.object({}).passthrough()).optional(),
  isEditor: z.boolean().optional(),
  review: reviewOutput.nullable(),
});

export type GameOverview = z.output<typeof gameOverview>;
