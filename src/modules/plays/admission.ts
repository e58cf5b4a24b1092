import type { Game } from '../games/game.entity.js';

/** Why a play is not a real one. A preview uses scratch data and counts in no statistics. */
export type Preview = 'draft' | 'staged' | 'test';

/** A person as a Game sees them. */
export interface Player {
  /** Differs from Game to Game, so that Creators cannot follow a person around. */
  id: string;
  displayName: string;
  isGuest: boolean;
}

/** Leave for one person to play one version. */
export interface Admission {
  /** With the staged metadata laid over it, in a staged preview. */
  game: Game;
  creatorName: string;
  versionId: string;
  preview: Preview | null;
  player: Player;
  documentPath: string;
}
