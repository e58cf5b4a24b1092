import type { HostLink } from './host-link.js';

/**
 * A phone zooms out to fit a page that has no viewport tag, but never does so for a frame.
 * This tells the host how wide such a Game is, so that the host can do it.
 */
export function reportNeededWidth(host: HostLink): void {
  window.addEventListener('load', () => {
    if (document.querySelector('meta[name="viewport" i]')) return;
    const visibleWidth = document.documentElement.clientWidth;
    // Centred content also overflows to the left, where `scrollWidth` does not count it.
    const leftOverflow = [...document.querySelectorAll('body > *, canvas')]
      .map((element) => element.getBoundingClientRect())
      .reduce((most, { left, right }) => (right > 0 ? Math.max(most, -left) : most), 0);
    const width = (document.scrollingElement?.scrollWidth ?? 0) + leftOverflow;
    // A Game that sizes itself to the window overflows by its margins, and needs no zoom.
    if (width > visibleWidth * 1.1) host.send({ type: 'needs-width', width });
  });
}
