import type { RemixCredit } from './remix-credit.entity.js';

export type Credit = Pick<RemixCredit, 'originalId' | 'creatorId' | 'title'>;

export const MAX_CREDITS = 10;

/**
 * A remix inherits its original's credits, so that copying it again cannot shed them. A copy of one's
 * own Game adds none. A long line keeps its earliest Games, and the one that was just remixed.
 */
export function creditsFor(remixerId: string, original: Credit, inherited: Credit[]): Credit[] {
  if (original.creatorId === remixerId) return inherited;
  return [...inherited.slice(0, MAX_CREDITS - 1), original];
}
