import { realTimeout, reportError } from '../natives.js';

/**
 * The browser does not report an error whose event is cancelled, as by `onerror = () => true`. It has
 * stopped the Game's code all the same, so it is reported again, unheard by the Game.
 */
export function revealSilencedErrors(): void {
  let isRepeating = false;
  const repeatIfSilenced = (event: Event, error: unknown) =>
    realTimeout(() => {
      if (!event.defaultPrevented) return;
      isRepeating = true;
      reportError(error);
      isRepeating = false;
    });

  window.addEventListener(
    'error',
    (event) => {
      if (isRepeating) event.stopImmediatePropagation();
      // A file that failed to load has no error, and nor has a ResizeObserver's harmless notice.
      else if (event.error) repeatIfSilenced(event, event.error);
    },
    true,
  );
  window.addEventListener(
    'unhandledrejection',
    (event) => repeatIfSilenced(event, event.reason),
    true,
  );
}
