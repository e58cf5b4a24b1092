import { z } from 'zod/v3';

const count = (meaning: string) => z.number().describe(meaning);

export const gameStats = z.object({
  gameId: z.string(),
  playCount: count('All plays ever.'),
  uniquePlayers: count('Signed-in players ever.'),
  leaderboards: z.array(z.object({ boardId: z.string(), entries: count('In all periods.') })),
  revenue: z.null(),
  metrics: z.object({
    since: z.string().describe('The first of the seven UTC days that end today.'),
    plays7d: z.number(),
    guestPlays7d: z.number(),
    uniquePlayers7d: count('Guests included.'),
    totalSeconds7d: z.number(),
    averageSeconds7d: z.number(),
    returnRate7d: count(
      'The share of uniquePlayers7d who have played on two or more days, from 0 to 1.',
    ),
    purchases7d: z.number(),
    donations7d: z.number(),
    likes: count('All likes that stand now.'),
  }),
});

export type GameStats = z.output<typeof gameStats>;
