/** Who a request acts as. It comes from the credential, never from an argument. */
export interface Caller {
  accountId: string;
  credentialId: string;
  canWrite: boolean;
}

/** What the endpoint needs from authentication. */
export abstract class CallerAuthenticator {
  /** Null for a credential that is unknown or revoked, or whose account is suspended. */
  abstract authenticate(bearer: string): Promise<Caller | null>;
}
