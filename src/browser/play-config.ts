/** What the server tells the play page's script. */
export interface PlayConfig {
  gameId: string;
  title: string;
  documentPath: string;
  orientation: 'any' | 'landscape' | 'portrait';
  preview: 'draft' | 'staged' | 'test' | null;
  player: { id: string; displayName: string; isGuest: boolean };
  saveLimitBytes: number;
}
