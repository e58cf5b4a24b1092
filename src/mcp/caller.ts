import type { Settings } from '../platform/config/settings.js';
import { AppError } from '../platform/errors.js';

export const SCOPES = ['mcp:read', 'mcp:write'] as const;

/** Who a request acts as. It comes from the credential, never from an argument. */
export interface Caller {
  accountId: string;
  credentialId: string;
  /** `sandbox` is the token of an anonymous sandbox that nobody has claimed. */
  kind: 'token' | 'oauth' | 'sandbox';
  canWrite: boolean;
  /** Whether it reaches only the Games that it created. */
  isConfined: boolean;
}

/** What the endpoint needs from authentication. */
export abstract class CallerAuthenticator {
  /** Null for a credential that is unknown, expired or revoked, or whose account is suspended. */
  abstract authenticate(bearer: string): Promise<Caller | null>;
}

export function howToClaim({ claimUrl }: Settings): string {
  return `To claim it, POST your claim_token to ${claimUrl} and show your person the code that comes back.`;
}

export function claimFirst(action: string, settings: Settings): AppError {
  const message = `${action} needs a person to claim this sandbox first. ${howToClaim(settings)}`;
  return new AppError('forbidden', message, { claim_url: settings.claimUrl });
}
