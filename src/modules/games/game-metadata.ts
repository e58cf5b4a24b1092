import { AppError } from '../../platform/errors.js';
import type { GameMetadata } from './game.entity.js';

export const DEFAULT_METADATA: Omit<GameMetadata, 'title'> = {
  description: null,
  genreTags: [],
  coverImageUrl: null,
  orientation: 'any',
  minPlayers: 1,
  maxPlayers: 1,
};

export function assertPlayerRange({ minPlayers, maxPlayers }: GameMetadata): void {
  if (minPlayers <= maxPlayers) return;
  throw new AppError(
    'validation_error',
    `minPlayers would be ${minPlayers}, which is more than maxPlayers (${maxPlayers}). Call update_game or publish_game with both.`,
    { minPlayers, maxPlayers },
  );
}
