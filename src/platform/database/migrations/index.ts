import { RateLimits1798200000000 } from './1798200000000-rate-limits.js';
import { AccountsAndGames1798200001000 } from './1798200001000-accounts-and-games.js';

/** Oldest first. A released migration is never edited. */
export const MIGRATIONS = [RateLimits1798200000000, AccountsAndGames1798200001000];
