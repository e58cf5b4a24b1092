import { defineErrors } from '../../platform/errors.js';
import { quote } from '../../platform/text.js';

export const AchievementErrors = defineErrors({
  // It lists no known keys, which could give a secret away.
  unknownAchievement: ({ key }: { key: string }) => ({
    code: 'not_found',
    forAgents: `This Game has no achievement ${quote(key)}. Define it with set_game_achievements.`,
    forPeople: 'This Game no longer has that achievement.',
  }),
  rulesOnly: ({ key }: { key: string }) => ({
    code: 'validation_error',
    forAgents: `${quote(key)} is rulesOnly, so only the result of the Game's rules can grant it.`,
    forPeople: 'This achievement can only be won in a match.',
  }),
  tooManyKept: ({ limit, retired }: { limit: number; retired: string[] }) => ({
    code: 'validation_error',
    forAgents: `A Game can keep ${limit} achievements, with those that are retired. Name some of these in erase: ${retired.join(', ')}.`,
  }),
});
