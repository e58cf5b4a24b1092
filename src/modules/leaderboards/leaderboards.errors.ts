import { defineErrors } from '../../platform/errors.js';
import { quote } from '../../platform/text.js';

export const LeaderboardErrors = defineErrors({
  unknownBoard: ({ boardId, known }: { boardId: string; known: string[] }) => ({
    code: 'not_found',
    forAgents: `This Game has no leaderboard ${quote(boardId)} (it has: ${known.join(', ') || 'none'}). Define it with set_game_leaderboards.`,
    forPeople: 'This Game no longer has that leaderboard. Reload the page.',
  }),
  verifiedBoard: ({ boardId }: { boardId: string }) => ({
    code: 'validation_error',
    forAgents: `The Game's rules name ${quote(boardId)}, so it takes scores only from their result.`,
    forPeople: 'This leaderboard takes scores only from matches.',
  }),
  noPeriods: () => ({
    code: 'validation_error',
    forAgents: 'This is an all-time board, which has no past periods. Leave out date.',
  }),
  periodNotBegun: ({ date, today }: Record<'date' | 'today', string>) => ({
    code: 'validation_error',
    forAgents: `The period of ${date} has not begun: today is ${today} in UTC. Give an earlier date, or none.`,
  }),
  scoreTooOld: ({ days }: { days: number }) => ({
    code: 'validation_error',
    text: `A score counts only if it arrives within ${days} days. Play again to set a new one.`,
  }),
});
