import type { Board, BoardPanel } from '../../player-api.js';
import { element } from '../elements.js';
import { focusGame } from '../focus.js';
import { page } from '../page.js';
import { textForPlayer } from '../server.js';
import type { Leaderboards } from './leaderboards.js';

const PERIODS: Record<Board['period'], string> = {
  alltime: 'All time',
  weekly: 'This week',
  daily: 'Today',
};
const SHOWN = 10;
/** Throttles refreshes, because a Game may set a new best score many times a second. */
const REFRESH_DELAY_MS = 1000;

/** The Game's boards, beside it on the page. */
export class BoardsPanel {
  private boards: BoardPanel['boards'] = [];
  private latestRequest = 0;
  private timer: number | undefined;

  constructor(private readonly leaderboards: Leaderboards) {
    page.boardChoice.addEventListener('change', () => {
      void this.refresh();
      focusGame();
    });
    leaderboards.onScore = (boardId) => {
      if (boardId !== page.boardChoice.value) return;
      this.timer ??= setTimeout(() => {
        this.timer = undefined;
        void this.refresh();
      }, REFRESH_DELAY_MS);
    };
  }

  async load(): Promise<void> {
    const panel = await this.leaderboards.panel();
    const { boards } = panel;
    page.boardChoice.replaceChildren(
      ...boards.map(({ boardId, name, period }) =>
        element('option', { value: boardId }, `${name} · ${PERIODS[period]}`),
      ),
    );
    page.boards.hidden = boards.length === 0;
    this.boards = boards;
    this.show(panel.rows, noteOn(panel));
  }

  private async refresh(): Promise<void> {
    const request = ++this.latestRequest;
    const { rows, note } = await this.leaderboards.panel(page.boardChoice.value).then(
      (panel) => ({ rows: panel.rows, note: noteOn(panel) }),
      (error: unknown) => ({ rows: [], note: textForPlayer(error) }),
    );
    if (request === this.latestRequest) this.show(rows, note);
  }

  private show(rows: BoardPanel['rows'], note: string): void {
    const board = this.boards.find(({ boardId }) => boardId === page.boardChoice.value);
    page.boardVerified.hidden = !board?.isVerified;
    page.boardRows.replaceChildren(...rows.map(row));
    page.boardNote.textContent = note;
  }
}

function noteOn({ total }: BoardPanel): string {
  if (total === 0) return 'No scores yet.';
  return total > SHOWN ? `${total.toLocaleString()} players` : '';
}

function row({ rank, displayName, score, isMe }: BoardPanel['rows'][number]): HTMLElement {
  const notation = Math.abs(score) < 1e12 ? 'standard' : 'scientific';
  return element(
    'tr',
    { className: isMe ? 'play-me' : '' },
    element('td', {}, rank.toLocaleString()),
    element('td', {}, element('bdi', {}, displayName)),
    element('td', {}, score.toLocaleString(undefined, { notation, maximumFractionDigits: 3 })),
  );
}
