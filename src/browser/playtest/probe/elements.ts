import type { Element } from '../natives.js';

/** Bounds the work on a very large page. */
const MAX_ELEMENTS = 5000;

export const CONTROLS =
  'button, a[href], input, select, textarea, summary, [role=button], [onclick]';

export function shownElements(): Element[] {
  return [...document.querySelectorAll('body *')]
    .slice(0, MAX_ELEMENTS)
    .filter((element) =>
      element.checkVisibility({ opacityProperty: true, visibilityProperty: true }),
    );
}
