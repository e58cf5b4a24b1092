/** The result of `show_game`, which the chat's page reads. */
export interface ShownGame {
  title: string;
  orientation: 'any' | 'landscape' | 'portrait';
  /** Plays it in a browser. */
  url: string;
  /** Missing if the credential may not open a preview, and guests cannot play this version. */
  embedUrl?: string;
  imageUrl?: string;
  note: string;
}
