// What an embed and the page around it say to each other. That page can be anybody's, so no message
// holds anything that it does not know already.

export type FromEmbed =
  /** The frame was allowed to load, and its script runs. */
  { type: 'miradock:hello' } | { type: 'miradock:open-link'; url: string };

/** From a page whose sandbox lets no link open a tab, and which has its own way to open one. */
export interface ToEmbed {
  type: 'miradock:send-links';
}
