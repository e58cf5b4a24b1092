import type { Cut, Layout } from '../../playtest-protocol.js';
import { Text } from '../natives.js';
import type { Element } from '../natives.js';
import { describeElement } from '../plain-value.js';
import { CONTROLS, shownElements } from './elements.js';

const MAX_NAMED = 5;
const MAX_CUTS = 20;
const TOLERANCE_PX = 4;
/** A canvas as large as the window is often pushed out by the page's margin. */
const CANVAS_TOLERANCE_PX = 24;
/** What is for screen readers alone is put at least this far to the left or the top. */
const FAR_PX = 900;
/** An emoji alone is a sprite, and sprites come and go at the edges. */
const WORDS = /[\p{L}\p{N}]/u;

function boxOf(element: Element): DOMRect | undefined {
  if (element.matches(`${CONTROLS}, canvas`)) return element.getBoundingClientRect();
  if (element.closest(CONTROLS)) return undefined;
  const texts = [...element.childNodes].filter(
    (node) => node instanceof Text && WORDS.test(node.data),
  );
  const [first, last] = [texts[0], texts.at(-1)];
  if (!first || !last) return undefined;
  const range = document.createRange();
  range.setStartBefore(first);
  range.setEndAfter(last);
  return range.getBoundingClientRect();
}

function surroundingsOf(element: Element) {
  const found = { isFixed: false, isMoved: false, isInPane: false };
  for (let outer: Element | null = element; outer; outer = outer.parentElement) {
    const { position, transform, translate, overflow } = window.getComputedStyle(outer);
    found.isFixed ||= position === 'fixed';
    found.isMoved ||= transform !== 'none' || translate !== 'none';
    if (outer === element || outer.matches('html, body') || overflow === 'visible') continue;
    const { left, top, right, bottom } = outer.getBoundingClientRect();
    const isInside =
      left >= 0 && top >= 0 && right <= window.innerWidth && bottom <= window.innerHeight;
    const isWhole = right - left >= window.innerWidth && bottom - top >= window.innerHeight;
    // It scrolls, or the Game itself clips it.
    found.isInPane ||= /auto|scroll/.test(overflow) || (isInside && !isWhole);
  }
  return found;
}

function pageScrolls(overflow: 'overflowX' | 'overflowY'): boolean {
  return ![document.documentElement, document.body].some((root) =>
    /hidden|clip/.test(window.getComputedStyle(root)[overflow]),
  );
}

function cutOf(element: Element): Cut | undefined {
  const box = boxOf(element);
  if (!box?.width || !box.height) return undefined;
  const isCanvas = element.localName === 'canvas';
  const over = {
    left: -box.left,
    right: box.right - window.innerWidth,
    top: -box.top,
    bottom: box.bottom - window.innerHeight,
  };
  if (Math.max(over.left, over.top) >= FAR_PX) return undefined;
  const sides = Object.entries(over).filter(
    ([, pixels]) => pixels > (isCanvas ? CANVAS_TOLERANCE_PX : TOLERANCE_PX),
  );
  if (sides.length === 0) return undefined;

  const { isFixed, isMoved, isInPane } = surroundingsOf(element);
  // A menu that slides in waits outside the viewport.
  const isParked =
    isMoved &&
    (Math.max(over.left, over.right) >= box.width || Math.max(over.top, over.bottom) >= box.height);
  if (isInPane || isParked) return undefined;
  const canScroll = !isFixed && !isCanvas && pageScrolls('overflowY');
  const isScrolledTo = (side: string, pixels: number) =>
    canScroll && (side === 'bottom' || (side === 'top' && pixels <= window.scrollY));
  const [side, pixels] = sides.find((cut) => !isScrolledTo(...cut)) ?? [];
  return side && pixels
    ? { what: describeElement(element), side, pixels: Math.round(pixels) }
    : undefined;
}

/** What is wholly outside the viewport may be waiting there for its turn. */
function isPartlyInView(element: Element): boolean {
  const { left = 0, top = 0, right = 0, bottom = 0 } = boxOf(element) ?? {};
  return right > 0 && bottom > 0 && left < window.innerWidth && top < window.innerHeight;
}

/** The largest come first. */
export function visibleCuts(): Cut[] {
  const cuts = shownElements()
    .filter(isPartlyInView)
    .flatMap((element) => cutOf(element) ?? []);
  const pixels = (document.scrollingElement?.scrollWidth ?? 0) - window.innerWidth;
  if (pixels > 0 && pageScrolls('overflowX'))
    cuts.push({ what: 'the page', side: 'right', pixels });
  return cuts.sort((a, b) => b.pixels - a.pixels).slice(0, MAX_CUTS);
}

export function measureLayout(): Layout {
  const [canvas] = [...document.querySelectorAll('canvas')]
    .map((element) => element.getBoundingClientRect())
    .sort((a, b) => b.width * b.height - a.width * a.height);
  return {
    canvas: canvas
      ? { x: canvas.x, y: canvas.y, width: canvas.width, height: canvas.height }
      : null,
    cutOff: shownElements()
      .flatMap((element) => cutOf(element) ?? [])
      .slice(0, MAX_NAMED)
      .map(({ what, pixels, side }) => `${what} by ${pixels} px at the ${side}`),
  };
}
