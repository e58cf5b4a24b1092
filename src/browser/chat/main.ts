import { App, applyDocumentTheme, type AppEventMap } from '@modelcontextprotocol/ext-apps';
import type { FromEmbed, ToEmbed } from '../embed-messages.js';
import type { ShownGame } from '../shown-game.js';

// The MCP App of show_game. It shows a card with a link, and swaps that for the embed once the embed
// says hello. Some clients refuse every frame and do not say so, and there the card just stays.

const HEIGHTS = { any: 540, landscape: 480, portrait: 640 };

const HELLO_WAIT_MS = 1000;

const byId = (id: string) => document.querySelector(`#${id}`) as HTMLElement;
const frame = byId('game') as HTMLIFrameElement;
const cover = byId('cover') as HTMLImageElement;
const link = byId('open') as HTMLAnchorElement;

const app = new App(
  { name: 'MiraDock', version: '1' },
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Earlier clients do not read the resource's list
  { availableDisplayModes: ['inline', 'fullscreen'] },
);
let shown: ShownGame | undefined;
let hasSaidHello = false;

function layOut(): void {
  const { theme, displayMode, availableDisplayModes, containerDimensions } =
    app.getHostContext() ?? {};
  if (theme) applyDocumentTheme(theme);
  const isLarge = displayMode === 'fullscreen';
  const { height, maxHeight = Infinity } = (containerDimensions ?? {}) as {
    height?: number;
    maxHeight?: number;
  };
  const inline = height ?? Math.min(HEIGHTS[shown?.orientation ?? 'any'], maxHeight);
  byId('app').style.height = frame.hidden ? '' : isLarge ? '100vh' : `${inline}px`;
  byId('card').hidden = !frame.hidden;
  byId('expand').hidden = frame.hidden || isLarge || !availableDisplayModes?.includes('fullscreen');
}

function showFailure(reason: string): void {
  byId('title').textContent = 'No Game to show';
  byId('note').textContent = reason;
}

function showResult({ isError, structuredContent }: AppEventMap['toolresult']): void {
  if (isError || !structuredContent) {
    showFailure(
      (structuredContent as { message?: string } | undefined)?.message ?? 'Ask to see it again.',
    );
    return;
  }
  const game = structuredContent as ShownGame;
  // A client may send a result twice, which must not restart the Game.
  if (game.url === shown?.url) return;
  shown = game;
  byId('title').textContent = frame.title = game.title;
  byId('note').textContent = game.note;
  link.href = game.url;
  link.hidden = false;
  if (game.imageUrl) cover.src = game.imageUrl;
  if (game.embedUrl) frame.src = game.embedUrl;
}

/** The client's sandbox lets no link open a tab, so the client is asked to. */
async function openLink(url: string): Promise<void> {
  const { isError } = await app.openLink({ url }).catch(() => ({ isError: true }));
  byId('address').textContent = url;
  byId('address').hidden = !isError;
}

window.addEventListener('message', ({ source, data }: MessageEvent<FromEmbed | null>) => {
  if (!source || source !== frame.contentWindow) return;
  if (data?.type === 'miradock:hello') {
    frame.contentWindow.postMessage({ type: 'miradock:send-links' } satisfies ToEmbed, '*');
    hasSaidHello = true;
    frame.hidden = false;
    layOut();
  } else if (data?.type === 'miradock:open-link') void openLink(data.url);
});

// A preview that has ended loads as a page with no script, whose link the client's sandbox blocks.
frame.addEventListener('load', () => {
  setTimeout(() => {
    frame.hidden = !hasSaidHello;
    hasSaidHello = false;
    layOut();
  }, HELLO_WAIT_MS);
});
link.addEventListener('click', (event) => {
  event.preventDefault();
  void openLink(link.href);
});
cover.addEventListener('load', () => (cover.hidden = false));
byId('expand').addEventListener('click', () => void app.requestDisplayMode({ mode: 'fullscreen' }));

app.addEventListener('toolresult', showResult);
app.addEventListener('toolcancelled', () => {
  showFailure('The request was cancelled.');
});
app.addEventListener('hostcontextchanged', layOut);
void app.connect().then(layOut);
