import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod/v3';
import { toStorable } from '../../../platform/text.js';
import type { Game } from '../../games/game.entity.js';
import type { Step } from '../playtest-arguments.js';
import type { PlayerPlan } from '../playtest-task.js';

type Screen = Record<'width' | 'height', number>;

/** Runs the Game, and gives the values of the script's `eval` steps. */
export type Run = (plan: PlayerPlan) => Promise<unknown[]>;

/** About what the play page leaves for a Game on a common phone. */
const UPRIGHT = { width: 390, height: 660 };
const SIDEWAYS = { width: 780, height: 360 };
/** The play page lays out a Game with no viewport tag at up to this width, and scales it down. */
const MAX_ZOOMED_WIDTH = 980;
/** Margins and borders push a Game out by less than this, and do no harm. */
const HARMLESS_PX = 32;
/** Heights vary widely between phones, so only a large loss counts. */
const HARMLESS_SHARE_OF_HEIGHT = 0.25;
const MAX_NAMED = 3;

const LOOK: Step = { action: 'eval', code: '__playtest.cuts()' };
const LOOK_TWICE: Step[] = [LOOK, { action: 'wait', ms: 150 }, LOOK];

/** It looks at the first screen, and at what a tap or a key starts. */
const SCRIPT: Step[] = [
  { action: 'eval', code: `!!document.querySelector('meta[name="viewport" i]')` },
  ...LOOK_TWICE,
  { action: 'key', key: 'Space' },
  { action: 'tap' },
  { action: 'wait', ms: 200 },
  ...LOOK_TWICE,
];

/** The Game can tamper with what measures it. */
const cutsSeen = z
  .array(
    z.object({
      what: z.string().transform((text) => toStorable(text.slice(0, 100))),
      side: z.enum(['left', 'right', 'top', 'bottom']),
      pixels: z.number().int(),
    }),
  )
  .catch([]);

/** What moves between two looks is passing by, like a falling word, and does not count. */
function lastingCuts(first: unknown, second: unknown) {
  const later = cutsSeen.parse(second);
  return cutsSeen.parse(first).filter((cut) => later.some((one) => isDeepStrictEqual(one, cut)));
}

async function lookAt(run: Run, screen: Screen) {
  const viewport = { ...screen, touch: true };
  const [hasViewportTag, ...looks] = await run({ viewport, script: SCRIPT, isGuest: true });
  const cuts = [...lastingCuts(looks[0], looks[1]), ...lastingCuts(looks[2], looks[3])]
    .filter(({ side, pixels }) =>
      side === 'left' || side === 'right'
        ? pixels > HARMLESS_PX
        : pixels > screen.height * HARMLESS_SHARE_OF_HEIGHT,
    )
    .map(({ what, pixels, side }) => `${what} by ${pixels} px at the ${side}`);
  return { hasViewportTag, cuts: [...new Set(cuts)].slice(0, MAX_NAMED) };
}

/** Why the Game does not fit a phone, for its Creator. Null if it fits, or if the run could not tell. */
export async function findPhoneProblem(
  run: Run,
  orientation: Game['orientation'],
): Promise<string | null> {
  const phone = orientation === 'landscape' ? SIDEWAYS : UPRIGHT;
  const { hasViewportTag, cuts } = await lookAt(run, phone);
  if (cuts.length === 0) return null;
  if (hasViewportTag === false) {
    const height = Math.round((phone.height * MAX_ZOOMED_WIDTH) / phone.width);
    if ((await lookAt(run, { width: MAX_ZOOMED_WIDTH, height })).cuts.length === 0) return null;
  }
  const turn = phone === UPRIGHT ? ', or set its orientation to landscape if it fits sideways' : '';
  return `A screen of ${phone.width} by ${phone.height} px cuts off ${cuts.join('; ')}. Size the Game to the window${turn}. Each release is checked again.`;
}
