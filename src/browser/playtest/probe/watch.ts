import type { ProbeMessage } from '../../playtest-protocol.js';
import { wrap } from '../../runtime/patch.js';
import { realNow } from '../natives.js';

type Report = (message: ProbeMessage) => void;

/** What no Game may use. The browser says nothing when it refuses these, and a Game may not either. */
const REFUSED: [owner: object, methods: string, feature: string][] = [
  [MediaDevices.prototype, 'getUserMedia', 'The camera and the microphone are'],
  [MediaDevices.prototype, 'getDisplayMedia', 'Screen capture is'],
  [Geolocation.prototype, 'getCurrentPosition watchPosition', "The player's location is"],
  [Clipboard.prototype, 'read readText', 'Reading the clipboard is'],
  [Notification, 'requestPermission', 'Notifications are'],
  [window, 'open', 'Opening a window is'],
];

export function watchFeatures(report: Report): void {
  for (const [owner, methods, feature] of REFUSED)
    for (const method of methods.split(' '))
      wrap(owner, method as never, (call, args) => {
        report({ type: 'refused', feature, stack: new Error().stack ?? '' });
        return call(...args);
      });
}

export function watchFrames(report: Report): void {
  const origin = Number(Reflect.get(Performance.prototype, 'timeOrigin', performance));
  let loadedAt = Infinity;
  window.addEventListener('load', () => (loadedAt = realNow()));
  new PerformanceObserver((list) => {
    for (const { name, startTime, duration } of list.getEntries()) {
      if (name === 'first-contentful-paint') report({ type: 'painted', at: origin + startTime });
      else if (name !== 'first-paint' && startTime > loadedAt)
        report({ type: 'long-frame', ms: duration });
    }
  }).observe({ entryTypes: ['paint', 'longtask'] });
}
