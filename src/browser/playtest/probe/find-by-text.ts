import type { Element } from '../natives.js';
import { describeElement } from '../plain-value.js';
import { CONTROLS, shownElements } from './elements.js';

const MAX_NAMED = 8;

const fold = (text: string) => text.normalize().replace(/\s+/g, ' ').trim().toLowerCase();

function labelsOf(element: Element): string[] {
  const { innerText = element.textContent } = element as Partial<HTMLElement>;
  const attributes = ['aria-label', 'value', 'placeholder', 'alt', 'title'];
  return [innerText, ...attributes.map((name) => element.getAttribute(name) ?? '')].filter(Boolean);
}

/** Whole texts come before parts of one, and then controls before other elements. */
function matchesOf(wanted: string, elements: Element[]): Element[] {
  const rankOf = (element: Element) => {
    const labels = labelsOf(element).map(fold);
    const match = labels.includes(wanted) ? 4 : labels.some((one) => one.includes(wanted)) ? 2 : 0;
    return match && match + Number(element.closest(CONTROLS) !== null);
  };
  const ranked = elements.map((element) => ({ element, rank: rankOf(element) }));
  const best = Math.max(1, ...ranked.map(({ rank }) => rank));
  const matches = ranked.filter(({ rank }) => rank === best).map(({ element }) => element);
  return matches.filter((outer) => !matches.some((one) => one !== outer && outer.contains(one)));
}

/** Scrolls only what a player could scroll. */
function scrollTo(element: Element): void {
  for (let outer = element.parentElement; outer; outer = outer.parentElement) {
    const { overflowX, overflowY } = window.getComputedStyle(outer);
    const overflows =
      outer.scrollHeight > outer.clientHeight || outer.scrollWidth > outer.clientWidth;
    if (overflows && /auto|scroll/.test(overflowX + overflowY)) break;
    if (overflows && /hidden|clip/.test(overflowX + overflowY)) return;
  }
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
}

function pointOn(element: Element): { x: number; y: number } | string {
  scrollTo(element);
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const x = (Math.max(left, 0) + Math.min(right, window.innerWidth)) / 2;
  const y = (Math.max(top, 0) + Math.min(bottom, window.innerHeight)) / 2;
  const hit = document.elementFromPoint(x, y);
  if (!hit) return 'is outside the viewport';
  if (element.closest(':disabled')) return 'is disabled';
  // Words such as "Tap to start" often let taps through to the canvas below.
  const isLabel =
    window.getComputedStyle(element).pointerEvents === 'none' && !element.closest(CONTROLS);
  const isHit = element.contains(hit) || element.closest(CONTROLS)?.contains(hit);
  return isHit || isLabel ? { x, y } : `is covered by ${describeElement(hit)}`;
}

export function findByText(text: string): { x: number; y: number } {
  const elements = shownElements();
  let reason: string | undefined;
  for (const element of matchesOf(fold(text), elements)) {
    const point = pointOn(element);
    if (typeof point !== 'string') return point;
    reason ??= `${describeElement(element)} ${point}.`;
  }
  const controls = elements
    .filter((element) => element.matches(CONTROLS))
    .flatMap((element) => labelsOf(element).slice(0, 1))
    .slice(0, MAX_NAMED)
    .map((label) => `"${label.slice(0, 30)}"`);
  throw new Error(
    reason ??
      `No element shows that text. ${controls.length > 0 ? `The controls are ${controls.join(', ')}.` : 'For text on a canvas, give x and y.'}`,
  );
}
