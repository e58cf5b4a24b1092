import { page } from '../page.js';

const INTERVAL_MS = 30_000;
/** Coming back into view refreshes at once, but no more often than this. */
const MIN_GAP_MS = 5000;

/** Calls `refresh` now and then, for as long as the player can see `part`. */
export function keepFresh(part: HTMLElement, refresh: () => void): void {
  let isInView = false;
  let refreshedAt = performance.now();

  function refreshIfSeen(): void {
    const isCovered = !!document.fullscreenElement || page.root.classList.contains('play-filled');
    if (!isInView || isCovered || document.hidden) return;
    if (performance.now() - refreshedAt < MIN_GAP_MS) return;
    refreshedAt = performance.now();
    refresh();
  }

  new IntersectionObserver((changes) => {
    isInView = changes.at(-1)?.isIntersecting ?? false;
    refreshIfSeen();
  }).observe(part);
  document.addEventListener('visibilitychange', refreshIfSeen);
  setInterval(refreshIfSeen, INTERVAL_MS);
}
