/** Everything that the result of validation depends on, besides the file itself. */
export interface ValidationRules {
  maxBytes: number;
  maxRulesBytes: number;
  maxDepth: number;
  /** Hosts that a Game may load from over https, each with an optional port. */
  cdnHosts: readonly string[];
  /** Whether Games are served over https, which decides what `//host/path` means. */
  servedOverHttps: boolean;
  /** Whether each Game has an origin of its own, under `GAMES_DOMAIN`. */
  hasOwnOrigin: boolean;
  /** Dotted paths under `MiraDock`. */
  sdkMembers: readonly string[];
}
