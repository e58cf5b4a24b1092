import { setTimeout as sleep } from 'node:timers/promises';
import type { Spot } from './messages.js';
import type { Tab } from './tab.js';

/** A page that does not respond for this long counts as frozen. */
const FROZEN_MS = 4000;

/** Resolves when the page stops responding, with the line that it is stuck on. */
export async function detectFreeze(
  { cdp, observer, requests }: Tab,
  signal: AbortSignal,
): Promise<Spot> {
  // Resume at once if the Game hits a `debugger` statement, which would look like a freeze.
  const resume = () => void cdp.send('Debugger.resume').catch(() => undefined);
  cdp.on('Debugger.paused', resume);
  const urls = new Map<string, string>();
  cdp.on('Debugger.scriptParsed', ({ scriptId, url }) => url && urls.set(scriptId, url));
  const answers = () =>
    cdp.send('Runtime.evaluate', { expression: '0' }).then(
      () => true,
      () => true,
    );
  // A large file shares the pipe to the browser with these questions, and holds them up.
  const silence = () => requests.idleFor(FROZEN_MS, signal).then(() => false);
  while (await Promise.race([answers(), silence()])) await sleep(250, null, { signal });

  cdp.off('Debugger.paused', resume);
  const spot = new Promise<Spot>((resolve) =>
    cdp.once('Debugger.paused', ({ callFrames }) => {
      resolve(
        observer.spotOf(
          callFrames.map(({ location }) => ({
            ...location,
            url: urls.get(location.scriptId) ?? '',
          })),
        ),
      );
    }),
  );
  cdp.send('Debugger.pause').catch(() => undefined);
  return Promise.race([spot, sleep(1000, {})]);
}
