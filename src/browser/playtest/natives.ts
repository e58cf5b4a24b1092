// The browser's own objects, taken before the Game runs. A Game may declare its own `Text` or
// `Symbol`, and the fast clock replaces the timers.

export const { Element, Number, Text } = window;
export type Element = globalThis.Element;
export const { iterator } = Symbol;

export const realTimeout = window.setTimeout.bind(window);
export const clearRealTimeout = window.clearTimeout.bind(window);
export const reportError = window.reportError.bind(window);
export const realNow = performance.now.bind(performance);

const requestFrame = window.requestAnimationFrame.bind(window);

export const realDelay = (ms: number) => new Promise((resolve) => realTimeout(resolve, ms));

/** A hidden frame gets no frames, hence the timeout. */
export const realFrame = () => Promise.race([new Promise(requestFrame), realDelay(250)]);
