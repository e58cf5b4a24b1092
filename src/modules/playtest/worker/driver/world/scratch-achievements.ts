import type { ListedAchievement } from '../../../../../browser/player-api.js';
import type { PlaytestSetup } from '../../../../../browser/playtest-protocol.js';
import { AchievementErrors } from '../../../../achievements/achievements.errors.js';
import { listed } from '../../../../achievements/listed.js';

/** HTML with no Game may name any key. */
const MAX_UNLOCKED = 100;

/** What one player has unlocked in a playtest. */
export class ScratchAchievements {
  readonly unlocked = new Set<string>();

  constructor(private readonly defined: PlaytestSetup['achievements']) {}

  /** As the Game's page does. True the first time. */
  unlock(key: string): boolean {
    if (this.defined?.some((one) => one.key === key && one.rulesOnly))
      throw AchievementErrors.rulesOnly({ key });
    const isNew = !this.unlocked.has(key);
    if (!this.grant(key)) throw AchievementErrors.unknownAchievement({ key });
    return isNew;
  }

  /** As the Game's rules do. False if the Game has no such key. */
  grant(key: string): boolean {
    const isKnown = this.defined?.some((one) => one.key === key) ?? true;
    if (isKnown && this.unlocked.size < MAX_UNLOCKED) this.unlocked.add(key);
    return isKnown;
  }

  list(): ListedAchievement[] {
    return (this.defined ?? [...this.unlocked].map((key) => ({ key, name: key }))).map((one) => {
      const unlocked = this.unlocked.has(one.key);
      return listed(one, { unlocked, isRevealed: unlocked, share: null });
    });
  }
}
