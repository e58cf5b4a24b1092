import type { ListedAchievement } from '../../browser/player-api.js';

interface Text {
  key: string;
  name: string;
  description?: string | null;
  secret?: boolean;
}

/** An achievement as one player may see it. Real plays and playtests share it. */
export function listed(
  { key, name, description = null, secret = false }: Text,
  {
    unlocked,
    isRevealed,
    share,
  }: Pick<ListedAchievement, 'unlocked' | 'share'> & { isRevealed: boolean },
): ListedAchievement {
  const text =
    secret && !isRevealed
      ? { key: unlocked ? key : null, name: 'Secret achievement', description: null }
      : { key, name, description };
  return { ...text, secret, unlocked, share };
}
