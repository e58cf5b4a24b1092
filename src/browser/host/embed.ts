import type { FromEmbed, ToEmbed } from '../embed-messages.js';
import { byId } from './page.js';

function tellParent(message: FromEmbed): void {
  window.parent.postMessage(message, '*');
}

function sendLink(event: MouseEvent): void {
  const link = (event.target as Element).closest('a');
  if (!link || link.target || link.download) return;
  event.preventDefault();
  tellParent({ type: 'miradock:open-link', url: link.href });
}

/** Resolves with the time when the player presses Play. Until then, an embed runs and counts nothing. */
export function waitForStart(): Promise<number> {
  window.addEventListener('message', ({ source, data }: MessageEvent<Partial<ToEmbed> | null>) => {
    if (source === window.parent && data?.type === 'miradock:send-links')
      document.addEventListener('click', sendLink);
  });
  tellParent({ type: 'miradock:hello' });

  const button = byId('start') as HTMLButtonElement;
  button.disabled = false;
  return new Promise((resolve) => {
    button.addEventListener('click', () => {
      // Safari gives no focus to a button, so the frame may not have it yet.
      window.focus();
      byId('poster').remove();
      resolve(performance.now());
    });
  });
}
