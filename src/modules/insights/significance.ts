import type { Share } from './measures.js';

/** Chance passes this once in 1,000 comparisons. It is strict, since an answer makes dozens. */
const Z = 3.29;
/** Below this, the normal distribution is too poor a stand-in for the counts. */
const MIN_VARIANCE = 5;
/** One player's plays are alike, which the test does not know. So a tiny gap is never claimed. */
const MIN_GAP = 0.03;
const RARE = 0.01;

/**
 * Whether the second share is higher (1) or lower (-1) than the first, or the numbers cannot tell
 * (0). It is the Cochran-Mantel-Haenszel test. With a pair for each device, a change in who plays is
 * not taken for a change in the Game.
 */
export function differenceOf(pairs: [first: Share, second: Share][]): -1 | 0 | 1 {
  let [excess, variance, weight] = [0, 0, 0];
  for (const [[firstCount, firstSize], [count, size]] of pairs) {
    if (firstSize === 0 || size === 0) continue;
    const [all, hits] = [firstSize + size, firstCount + count];
    excess += count - (size * hits) / all;
    variance += (firstSize * size * hits * (all - hits)) / (all * all * (all - 1));
    weight += (firstSize * size) / all;
  }
  const isClear =
    variance >= MIN_VARIANCE &&
    Math.abs(excess) - 0.5 >= Z * Math.sqrt(variance) &&
    Math.abs(excess) >= MIN_GAP * weight;
  return isClear ? (Math.sign(excess) as -1 | 1) : 0;
}

/**
 * Whether it is more than luck that an error hit `share` of some plays, and none of `otherPlays`. It
 * is Fisher's exact test, with an entry for each device.
 */
export function isTellingAbsence(entries: [share: Share, otherPlays: number][]): boolean {
  let chance = 1;
  for (const [[hits, plays], otherPlays] of entries)
    for (let hit = 0; hit < hits && otherPlays > 0 && chance >= RARE; hit++)
      chance *= (plays - hit) / (plays + otherPlays - hit);
  return chance < RARE;
}

/** Whether the true share is surely above `floor`, by the lower end of its 95% Wilson interval. */
export function isSurelyAbove([count, size]: Share, floor: number): boolean {
  const z = 1.96;
  return (
    size > 0 && count - size * floor >= z * Math.sqrt(size * floor * (1 - floor)) && count >= 5
  );
}
