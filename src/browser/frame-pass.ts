// The frame of a Game that guests cannot play loads with a pass at the end of its query. The Game
// must not see it: some Games key their saves by their URL, and the pass changes.

const PARAMETER = 'miradock-pass';

export type PassParameter = typeof PARAMETER;

/** The Game's own part of a query, exactly as it was written. */
const withoutPass = (search: string) => search.replace(new RegExp(`[?&]${PARAMETER}=[^&]*$`), '');

/** `passQuery` starts with `?`, or is empty. */
export function withPass(url: URL, passQuery: string): URL {
  const own = withoutPass(url.search);
  const result = new URL(url);
  result.search = own ? own + passQuery.replace('?', '&') : passQuery;
  return result;
}

/** For the runtime, before the Game's first statement. */
export function hidePass(): void {
  const { pathname, search, hash } = location;
  if (withoutPass(search) === search) return;
  try {
    history.replaceState(null, '', pathname + withoutPass(search) + hash);
  } catch {
    // A browser may forbid this in a sandboxed frame. The Game still runs.
  }
}
