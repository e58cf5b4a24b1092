import type { ProbeMessage } from '../../playtest-protocol.js';
import { wrap } from '../../runtime/patch.js';
import { realNow } from '../natives.js';

type Report = (message: ProbeMessage) => void;

/** The browser reports tasks from 50 ms, which a server with no graphics card often takes to draw. */
const LONG_FRAME_MS = 100;
const TIME_ORIGIN = performance.timeOrigin;

/** What no Game may use. The browser says nothing when it refuses these, and a Game may not either. */
const refusedFeatures = (): [owner: object, methods: string, feature: string][] => [
  [MediaDevices.prototype, 'getUserMedia', 'The camera and the microphone are'],
  [MediaDevices.prototype, 'getDisplayMedia', 'Screen capture is'],
  [Geolocation.prototype, 'getCurrentPosition watchPosition', "The player's location is"],
  [Clipboard.prototype, 'read readText', 'Reading the clipboard is'],
  [Notification, 'requestPermission', 'Notifications are'],
  [window, 'open', 'Opening a window is'],
];

export function watchFeatures(report: Report): void {
  for (const [owner, methods, feature] of refusedFeatures())
    for (const method of methods.split(' '))
      wrap(owner, method as never, (call, args) => {
        report({ type: 'refused', feature, stack: new Error().stack ?? '' });
        return call(...args);
      });
}

export function watchFirstPicture(report: Report): void {
  new PerformanceObserver((list) => {
    for (const { startTime } of list.getEntriesByName('first-contentful-paint'))
      report({ type: 'painted', at: TIME_ORIGIN + startTime });
  }).observe({ type: 'paint' });
}

export const reportIfLong = (report: Report, ms: number) => {
  if (ms >= LONG_FRAME_MS) report({ type: 'long-frame', ms });
};

/** For the real clock. The fast clock puts many frames in one task, and times them itself. */
export function watchLongTasks(report: Report): void {
  let loadedAt = Infinity;
  window.addEventListener('load', () => (loadedAt = realNow()));
  new PerformanceObserver((list) => {
    for (const { startTime, duration } of list.getEntries())
      if (startTime > loadedAt) reportIfLong(report, duration);
  }).observe({ type: 'longtask' });
}
