import { counted } from '../../../platform/text.js';
import type { Warning } from '../playtest-report.js';
import type { PlaytestTask } from '../playtest-task.js';
import type { Observations } from './driver/messages.js';

/** One slow moment, such as a level being built, is not worth a warning unless it is this long. */
const VERY_LONG_FRAME_MS = 500;
const MANY_LONG_FRAMES = 3;

function loneliness({ room }: Observations, { others, setup }: PlaytestTask): string | undefined {
  if (room === 'accompanied') return undefined;
  if (others?.length)
    return room || setup.minPlayers > 1
      ? 'This player was never in a room or a full match with another. Have each script enter it.'
      : undefined;
  if (room)
    return 'The Game waits for others, and was played alone. To test it together, give players.';
  return setup.minPlayers > 1
    ? `The Game is for ${setup.minPlayers} or more, and was played alone. If they meet in a room, give players.`
    : undefined;
}

/** What may be a fault, but need not be. */
export function warningsOf(seen: Observations, task: PlaytestTask): Warning[] {
  const { cutOff, longFrames } = seen;
  const logged = seen.console
    .filter(({ level }) => level === 'error' || level === 'assert')
    .reduce((sum, { count }) => sum + count, 0);
  const isJerky =
    longFrames.count >= MANY_LONG_FRAMES || longFrames.longestMs >= VERY_LONG_FRAME_MS;
  const messages: [Warning['code'], string | false | undefined][] = [
    ['console_error', logged > 0 && `The Game logged ${counted(logged, 'error')}. See console.`],
    ['tested_alone', loneliness(seen, task)],
    ['cut_off', cutOff.length > 0 && `The viewport cuts off ${cutOff.join('; ')}.`],
    [
      'long_frames',
      isJerky &&
        `${counted(longFrames.count, 'frame')} took over 100 ms, and the longest ${Math.round(longFrames.longestMs)} ms. This browser has no graphics card.`,
    ],
  ];
  return [
    ...messages.flatMap(([code, message]) => (message ? { code, message } : [])),
    ...seen.refusedFeatures.map((refused): Warning => ({ code: 'feature_refused', ...refused })),
  ];
}
