import { characterCount } from '../../platform/text.js';
import type { Account } from './account.entity.js';

const MAX_DISPLAY_NAME_LENGTH = 40;

export const DISPLAY_NAME_RULE = `A display name has 1 to ${MAX_DISPLAY_NAME_LENGTH} visible characters, and no control characters.`;

/** The stored form of a typed name, or null if it is not allowed. */
export function parseDisplayName(typed: string): string | null {
  const name = typed.normalize().replace(/\s+/g, ' ').trim();
  const isVisible = /[^\p{Default_Ignorable_Code_Point}\s]/u.test(name);
  const hasControls = /[\p{Cc}\p{Cs}\u202A-\u202E\u2066-\u2069]/u.test(name);
  return isVisible && !hasControls && characterCount(name) <= MAX_DISPLAY_NAME_LENGTH ? name : null;
}

/**
 * The name that other people see. A suspended account's name is hidden, because it may be the
 * reason for the suspension.
 */
export function publicNameOf(
  account: (Pick<Account, 'displayName'> & { suspendedAt: Date | string | null }) | undefined,
): string {
  return account && !account.suspendedAt ? account.displayName : 'Hidden player';
}
