import type { Purpose } from '../../platform/signer.js';

/** Lets a page hear that one match has changed, and nothing more. */
export const WATCH_KEY: Purpose<{ matchId: string; seat: number }> = { name: 'match watch' };
