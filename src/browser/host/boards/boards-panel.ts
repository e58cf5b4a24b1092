import type { Board, BoardPanel } from '../../player-api.js';
import { element } from '../elements.js';
import { focusGame } from '../focus.js';
import { page } from '../page.js';
import { textForPlayer } from '../server.js';
import { showToast } from '../toasts.js';
import { keepFresh } from './keep-fresh.js';
import type { Leaderboards, Ranked } from './leaderboards.js';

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

  constructor(
    private readonly leaderboards: Leaderboards,
    private readonly isEmbedded: boolean,
  ) {
    // On a narrow screen that button is labelled "Scores".
    page.aboutButton.addEventListener('click', () => {
      page.boards.scrollIntoView({ block: 'nearest' });
    });
    leaderboards.onRank = this.announce.bind(this);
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
    keepFresh(page.boards, () => void this.refresh({ keepsRows: true }));
  }

  private announce(boardId: string, { rank, isNewBest, recorded }: Ranked): void {
    const name = this.boards.find((board) => board.boardId === boardId)?.name ?? 'the leaderboard';
    const place = `#${rank.toLocaleString()} on ${name}`;
    const note = isNewBest ? 'New best!' : 'With your best score';
    showToast(`rank ${boardId}`, {
      kind: 'rank',
      title: recorded ? place : `You would be ${place}`,
      detail: recorded
        ? note
        : `${this.isEmbedded ? 'Play on MiraDock' : 'Sign in'} to get on the board.`,
    });
  }

  /** With `keepsRows`, a failure leaves what is shown, since the player asked for nothing. */
  private async refresh({ keepsRows = false } = {}): Promise<void> {
    const request = ++this.latestRequest;
    try {
      const panel = await this.leaderboards.panel(page.boardChoice.value);
      if (request === this.latestRequest) this.show(panel.rows, noteOn(panel));
    } catch (error) {
      if (request === this.latestRequest && !keepsRows) this.show([], textForPlayer(error));
    }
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
