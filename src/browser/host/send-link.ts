import { page } from './page.js';
import { showBriefly } from './show-briefly.js';

const NOTE_MS = 10_000;

/** A computer's share sheet seldom has the app that a person wants, so there the link is copied. */
export const hasShareSheet = () => 'share' in navigator && matchMedia('(pointer: coarse)').matches;

/** This page's URL. In an embed, that of its play page. */
export function playPageUrl(): URL {
  const url = new URL(location.href);
  url.pathname = url.pathname.replace(/^\/embed\//, '/play/');
  return url;
}

export interface Link {
  title: string;
  text?: string;
  url: string;
}

export const asText = ({ text, url }: Link) => (text ? `${text} ${url}` : url);

/** Both ways need a click. Both are refused over plain HTTP, and in a frame that was not granted them. */
export async function sendLink(link: Link): Promise<'shared' | 'copied' | 'cancelled' | 'refused'> {
  try {
    if (hasShareSheet()) return await navigator.share(link).then(() => 'shared' as const);
  } catch (error) {
    if ((error as Error).name === 'AbortError') return 'cancelled';
  }
  try {
    await navigator.clipboard.writeText(asText(link));
    return 'copied';
  } catch {
    return 'refused';
  }
}

export function showLinkNote(text: string): void {
  page.inviteNote.textContent = text;
  showBriefly(page.inviteNote, NOTE_MS);
}
