/** Whoever can hold seats. */
export interface Holder {
  /** An account's id, the hash of a guest's cookie or of an embed's secret, or a preview's player id with its tab. */
  id: string;
  accountId: string | null;
  /** Those with no account share a limit with the others at their address. */
  address: string | null;
}
