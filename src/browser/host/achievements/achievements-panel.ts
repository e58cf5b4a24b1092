import type { ListedAchievement } from '../../player-api.js';
import { element } from '../elements.js';
import { focusGame } from '../focus.js';
import { page } from '../page.js';
import { textForPlayer } from '../server.js';
import type { Achievements } from './achievements.js';

/** A Game may unlock many at once. */
const REFRESH_DELAY_MS = 500;

/** The Game's achievements, beside it on the page. It asks the server only while it is open. */
export function connectAchievementsPanel(achievements: Achievements, total: number): void {
  let timer: number | undefined;
  let latestRequest = 0;

  function showCount(unlocked: number): void {
    page.achievements.hidden = total === 0;
    page.achievementCount.textContent = `${Math.min(unlocked, total)} of ${total}`;
  }

  async function refresh(): Promise<void> {
    timer = undefined;
    if (!page.achievements.open) return;
    const request = ++latestRequest;
    try {
      const all = await achievements.list();
      if (request !== latestRequest) return;
      total = all.length;
      showCount(all.filter(({ unlocked }) => unlocked).length);
      page.achievementList.replaceChildren(...all.map(row));
      page.achievementNote.textContent = '';
    } catch (error) {
      page.achievementNote.textContent = textForPlayer(error);
    }
  }

  achievements.onChange = () => {
    showCount(achievements.keys.length);
    timer ??= window.setTimeout(() => void refresh(), REFRESH_DELAY_MS);
  };
  page.achievements.addEventListener('toggle', () => void refresh());
  // Otherwise the next Space, which is meant for the Game, would close the panel again.
  page.achievements.addEventListener('click', ({ detail: clicks }) => {
    if (clicks > 0) focusGame();
  });
  showCount(achievements.keys.length);
}

function shareText(share: number | null): string {
  if (share === null) return '';
  const percent = share > 0 && share < 0.01 ? 'under 1' : Math.round(100 * share);
  return ` · ${percent}% of players`;
}

function row({ name, description, unlocked, share }: ListedAchievement): HTMLElement {
  return element(
    'li',
    { className: unlocked ? '' : 'locked' },
    element('strong', {}, element('bdi', {}, name)),
    ...(description ? [element('span', { dir: 'auto' }, description)] : []),
    element('small', {}, (unlocked ? 'Unlocked' : 'Locked') + shareText(share)),
  );
}
