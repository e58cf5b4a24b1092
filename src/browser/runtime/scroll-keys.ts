/** Space scrolls on `keypress`. Cancelling its `keydown` would keep that event from the Game. */
const SCROLL_KEYS = { keydown: /^(Arrow|Page|Home$|End$)/, keypress: /^ $/ };

function usesScrollKeys(node: EventTarget): boolean {
  if (!(node instanceof HTMLElement)) return false;
  if (node.isContentEditable || node.matches('input, textarea, select, audio, video')) return true;
  const overflows = node.scrollHeight > node.clientHeight || node.scrollWidth > node.clientWidth;
  const scrolls = node === document.scrollingElement ? /auto|scroll|visible/ : /auto|scroll/;
  const isClipped =
    node === document.scrollingElement && getComputedStyle(document.body).overflow === 'hidden';
  return overflows && !isClipped && scrolls.test(getComputedStyle(node).overflow);
}

/** In an embed, Firefox and Safari would scroll the page around it with each key that the Game does not cancel. */
export function keepScrollKeys(): void {
  // Keys scroll what was clicked last, even if that cannot have the focus.
  let clicked: EventTarget[] = [];
  window.addEventListener('pointerdown', (event) => (clicked = event.composedPath()), true);

  for (const type of ['keydown', 'keypress'] as const) {
    const cancel = (event: KeyboardEvent) => {
      const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
      if (isShortcut || !SCROLL_KEYS[type].test(event.key)) return;
      if (![...event.composedPath(), ...clicked].some(usesScrollKeys)) event.preventDefault();
    };
    // Added anew, so that it comes last: some engines ignore a key that has been cancelled.
    const goLast = () => {
      window.removeEventListener(type, cancel);
      window.addEventListener(type, cancel);
    };
    window.addEventListener(type, goLast, true);
  }
}
