import type { HostLink } from './host-link.js';

const SAMPLE_MS = 2000;
/** Counting frames keeps the screen drawing, which would drain a phone during a still puzzle. */
const REST_MS = 10_000;

const requestFrame = window.requestAnimationFrame.bind(window);
const now = performance.now.bind(performance);

/** Counts frames for a moment after the player does something. Until then, Safari slows a frame down. */
export function reportFrameRate(host: HostLink): void {
  let nextAt = 0;
  let wasHidden = false;
  document.addEventListener('visibilitychange', () => (wasHidden = true));

  const sample = () => {
    const start = now();
    if (start < nextAt) return;
    nextAt = start + SAMPLE_MS + REST_MS;
    wasHidden = false;
    let frames = 0;
    const count = () => {
      const ms = now() - start;
      frames++;
      if (ms < SAMPLE_MS) requestFrame(count);
      // A dialog stops all frames for as long as it is open.
      else if (!wasHidden && ms < 1.5 * SAMPLE_MS)
        host.send({ type: 'frame-rate', fps: (1000 * frames) / ms });
    };
    requestFrame(count);
  };
  for (const type of ['pointerdown', 'keydown'])
    window.addEventListener(type, sample, { capture: true, passive: true });
}
