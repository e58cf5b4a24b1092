import { page } from './page.js';

/** An embed must not take the keyboard from a reader who has gone back to the page around it. */
export const mayTakeFocus = () => window.parent === window || document.hasFocus();

/** Gives the Game keyboard focus, unless an overlay is open. */
export function focusGame(): void {
  if (mayTakeFocus() && !page.stage.querySelector('.play-cover:not([hidden])'))
    page.screen.querySelector('iframe')?.focus();
}

/** Like `focusGame`, but never takes focus from a control that the player is using. */
export function focusGameIfIdle(): void {
  if (document.activeElement === document.body) focusGame();
}

export function focusGameOnKeyPress(): void {
  document.addEventListener('keydown', (event) => {
    const isForPage = event.key === 'Tab' || event.ctrlKey || event.metaKey || event.altKey;
    if (!isForPage && !['Shift', 'Escape'].includes(event.key)) focusGameIfIdle();
  });
}
