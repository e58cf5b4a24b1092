import { element } from './elements.js';
import { page } from './page.js';

const SHOWN_MS = 4000;
const MAX_SHOWN = 2;
const MAX_WAITING = 10;

interface Toast {
  kind: 'achievement' | 'rank';
  title: string;
  detail?: string | null;
}

const shown = new Map<string, HTMLElement>();
const waiting = new Map<string, Toast>();

/**
 * Shows a few words over the Game for a moment. One with the id of an earlier toast takes its place
 * and gets no more time, so a Game that keeps scoring cannot pile them up.
 */
export function showToast(id: string, toast: Toast): void {
  const current = shown.get(id);
  if (current) fill(current, toast);
  else if (waiting.size < MAX_WAITING || waiting.has(id)) waiting.set(id, toast);
  showWaiting();
}

function showWaiting(): void {
  for (const [id, toast] of waiting) {
    if (shown.size >= MAX_SHOWN) return;
    const box = element('p', { className: `play-toast play-toast-${toast.kind}` });
    fill(box, toast);
    waiting.delete(id);
    shown.set(id, box);
    page.toasts.append(box);
    setTimeout(() => {
      box.remove();
      shown.delete(id);
      showWaiting();
    }, SHOWN_MS);
  }
}

function fill(box: HTMLElement, { title, detail }: Toast): void {
  const lines = [element('strong', {}, title), ' ', element('span', { dir: 'auto' }, detail ?? '')];
  // A screen reader would read the same words out again.
  if (box.textContent !== `${title} ${detail ?? ''}`) box.replaceChildren(...lines);
}
