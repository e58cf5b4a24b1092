import { randomId } from '../../random-id.js';

const SWITCHES = { most: 4, withinMs: 20_000 };

/** Changes a stored value, which by default lasts as long as the tab. A browser that blocks storage just forgets. */
function remember(
  key: string,
  change: (stored: string | null) => string,
  storage: 'sessionStorage' | 'localStorage' = 'sessionStorage',
): string {
  try {
    const value = change(window[storage].getItem(key));
    window[storage].setItem(key, value);
    return value;
  } catch {
    return change(null);
  }
}

/** Tells a preview's tabs apart, and lasts through a reload. */
export const tabId = () => remember('miradock/tab', (stored) => stored ?? randomId());

/** Holds a guest's seats in an embed, where there is no cookie to do so. */
export const embedSecret = () =>
  remember('miradock/embed-secret', (stored) => stored ?? randomId(), 'localStorage');

/** A Game that opens matches of two versions as it starts would have the page load for ever. */
export function maySwitchVersion(): boolean {
  const now = Date.now();
  const times = remember('miradock/version-switches', (stored) =>
    [...(stored ?? '').split(' '), now]
      .filter((time) => now - Number(time) < SWITCHES.withinMs)
      .join(' '),
  );
  return times.split(' ').length <= SWITCHES.most;
}
