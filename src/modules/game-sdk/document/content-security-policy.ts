/** Where a Game's document is served. */
export interface Place {
  /** The Game's folder, as `origin/frame/ID/`, under each name that the server is reached by. */
  folders: string[];
  /** With an origin of the Game's own, the pages that may frame it. Otherwise its origin is opaque. */
  ownOrigin?: { ancestors: string[] };
  /** Every page around a frame must be allowed to frame it, and around an embed that is any page. */
  isEmbedded?: boolean;
}

/** The name, in the Game's folder, of the stand-in for browsers and frames that have no IndexedDB. */
export const INDEXED_DB_SCRIPT = '~indexed-db.js';

/**
 * The Content-Security-Policy of a Game document. The validator reports what this policy would
 * block.
 */
export function contentSecurityPolicy(
  cdnHosts: readonly string[],
  { folders, ownOrigin, isEmbedded }: Place,
  hasFiles: boolean,
): string {
  const own = hasFiles ? (ownOrigin ? ["'self'"] : folders) : [];
  const sources = [...own, 'data:', 'blob:', ...cdnHosts.map((host) => `https://${host}`)].join(
    ' ',
  );
  return [
    // Repeats the iframe's `sandbox` attribute, so that it applies however the document is opened.
    `sandbox allow-scripts allow-pointer-lock allow-forms allow-modals allow-orientation-lock${ownOrigin ? ' allow-same-origin' : ''}`,
    "default-src 'none'",
    `script-src 'unsafe-inline' 'unsafe-eval' ${sources}`,
    `style-src 'unsafe-inline' ${sources}`,
    ...['img', 'font', 'media', 'worker'].map((kind) => `${kind}-src ${sources}`),
    `connect-src ${sources} ${folders.map((folder) => folder + INDEXED_DB_SCRIPT).join(' ')}`,
    // A document from a blob keeps this policy.
    `frame-src ${ownOrigin ? [...own, 'blob:'].join(' ') : "'none'"}`,
    "object-src 'none'",
    "form-action 'none'",
    `base-uri ${own.join(' ') || "'none'"}`,
    ...(isEmbedded
      ? []
      : [`frame-ancestors ${["'self'", ...(ownOrigin?.ancestors ?? [])].join(' ')}`]),
  ].join('; ');
}
