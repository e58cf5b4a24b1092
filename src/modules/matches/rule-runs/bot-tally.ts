import type { BotRun, FinishedBotMatch, Trouble } from '../../rules/bot-matches.js';
import { numbersUpTo } from '../../rules/referee.js';

const MAX_LISTED = 5;

const rounded = (value: number) => Number(value.toFixed(3));
const wordsOf = (message: string) => message.replace(/\d+/g, '');

function spreadOf(values: number[]) {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return { min: Math.min(...values), mean: rounded(mean), max: Math.max(...values) };
}

const commonest = <Entry extends { count: number }>(entries: Iterable<Entry>) =>
  [...entries].sort((a, b) => b.count - a.count).slice(0, MAX_LISTED);

/** Adds up the matches that a bot has played. */
export class BotTally {
  private readonly matches: FinishedBotMatch[] = [];
  private readonly refusals = new Map<string, { message: string; count: number }>();

  add({ finished, refusals }: BotRun): void {
    this.matches.push(...finished);
    for (const message of refusals) {
      const known = this.refusals.get(wordsOf(message)) ?? { message, count: 0 };
      known.count++;
      if (this.refusals.size < 100) this.refusals.set(wordsOf(message), known);
    }
  }

  report(players: number) {
    const whole = this.matches.flatMap(({ result, moves }) => (result ? { ...result, moves } : []));
    const shareOf = (counts: (winners: number[]) => boolean) =>
      rounded(whole.filter(({ winners }) => counts(winners)).length / whole.length);
    const boards = new Set(whole.flatMap(({ scores }) => Object.keys(scores)));
    const scoresOn = (board: string) =>
      whole.flatMap(({ scores }) => Object.values(scores[board] ?? {}));
    const keys = new Set(whole.flatMap(({ achievements = {} }) => Object.keys(achievements)));
    const grantRateOf = (key: string) =>
      rounded(
        whole.filter(({ achievements }) => achievements?.[key]?.length).length / whole.length,
      );
    return {
      played: this.matches.length,
      finished: whole.length,
      errors: this.troubles('error'),
      stuck: this.troubles('stuck'),
      botErrors: this.troubles('bot_error'),
      refusals: commonest(this.refusals.values()),
      ...(whole.length > 0 && {
        winRate: numbersUpTo(players).map((seat) => shareOf((winners) => winners.includes(seat))),
        noWinner: shareOf((winners) => winners.length === 0),
        moves: spreadOf(whole.map(({ moves }) => moves)),
        scores: Object.fromEntries(
          [...boards]
            .filter((board) => scoresOn(board).length > 0)
            .map((board) => [board, spreadOf(scoresOn(board))]),
        ),
      }),
      ...(keys.size > 0 && {
        achievements: Object.fromEntries([...keys].map((key) => [key, grantRateOf(key)])),
      }),
    };
  }

  /** Each with the seed of its shortest match, which is the easiest to read. */
  private troubles(wanted: Trouble['kind']) {
    const groups = new Map<string, Omit<Trouble, 'kind'> & Record<'count' | 'seed', number>>();
    for (const { trouble, seed } of this.matches.toSorted((a, b) => a.moves - b.moves)) {
      if (trouble?.kind !== wanted) continue;
      const { message, line } = trouble;
      const key = `${line} ${wordsOf(message)}`;
      const group = groups.get(key) ?? { message, line, seed, count: 0 };
      groups.set(key, { ...group, count: group.count + 1 });
    }
    return commonest(groups.values());
  }
}
