import { noteGuestPlay } from '../home/guest-plays.js';
import type { PlayConfig } from '../play-config.js';
import { connectAchievementsPanel } from './achievements/achievements-panel.js';
import { Achievements } from './achievements/achievements.js';
import { ActivityTracker } from './activity-tracker.js';
import { BoardsPanel } from './boards/boards-panel.js';
import { Leaderboards } from './boards/leaderboards.js';
import { connectControls } from './controls.js';
import { waitForStart } from './embed.js';
import { focusGameOnKeyPress } from './focus.js';
import { Fullscreen } from './fullscreen.js';
import { GameHost, type FeatureHandlers } from './game-host.js';
import { gameUrlOf } from './game-url.js';
import { LikeButton } from './like-button.js';
import { Matches } from './matches/matches.js';
import { NewVersionNotice } from './new-version-notice.js';
import { page } from './page.js';
import { Pause } from './pause.js';
import { PlayObserver } from './play-observer.js';
import { openOutbox } from './play-outbox.js';
import { showOwnReports } from './reports/own-reports.js';
import { RecentErrors } from './reports/recent-errors.js';
import { ReportForm } from './reports/report-form.js';
import { Rooms } from './rooms/rooms.js';
import { PlayerSaves } from './saves/player-saves.js';
import { Server } from './server.js';
import { Share } from './share.js';
import { SignInPrompt } from './sign-in-prompt.js';
import { snapshotHandlers } from './snapshot.js';
import { Store } from './store/store.js';

/** The Game is playable without the side panels, so one that fails to load just stays hidden. */
const ignoreFailure = (panel: Promise<void>) => void panel.catch(() => undefined);

async function play(config: PlayConfig): Promise<void> {
  const { player } = config;
  const startedAt = config.isEmbedded ? await waitForStart() : 0;
  const server = new Server(config.ticket, config.isEmbedded ? 'omit' : 'same-origin');
  const outbox = openOutbox(config, server);
  const leaderboards = new Leaderboards(config, server, outbox);
  const achievements = new Achievements(config, server, outbox);
  const pause = new Pause();
  const fullscreen = new Fullscreen(config.orientation);
  const signIn = new SignInPrompt(config, pause);
  const likeButton = new LikeButton(config, outbox, signIn);
  const store = new Store(config, server, signIn, pause);
  const errors = new RecentErrors(config.versionId);
  const observer = new PlayObserver(pause, startedAt);
  const refreshOwnReports = () => {
    if (!player.isGuest) ignoreFailure(showOwnReports(server));
  };
  const reportForm = new ReportForm(config, outbox, pause, errors, refreshOwnReports);
  const rooms = new Rooms(config, server, (event) => {
    game.send({ type: 'room', event });
  });
  const saves = await PlayerSaves.load(config, server, pause, () => rooms.isInRoom);

  const matches = new Matches(config, server, {
    changed: (match) => {
      game.send({ type: 'match', match });
    },
    ended: ({ result, me, isPractice }) => {
      for (const [boardId, scores] of Object.entries(isPractice ? {} : (result?.scores ?? {}))) {
        leaderboards.onScore(boardId);
        const score = scores[me];
        if (score === undefined) continue;
        if (player.isGuest) page.guestScore.hidden = false;
        ignoreFailure(leaderboards.noteVerified(boardId, score));
      }
    },
    granted: (keys) => {
      ignoreFailure(achievements.noteGranted(keys));
    },
    leaving: () => saves.flush(),
  });

  // The compiler reports here any declared SDK call that no feature handles.
  const handlers: FeatureHandlers = {
    ...fullscreen.handlers,
    ...signIn.handlers,
    ...leaderboards.handlers,
    ...achievements.handlers,
    ...store.handlers,
    ...rooms.handlers,
    ...matches.handlers,
    ...reportForm.handlers,
    ...observer.handlers,
    ...new Share(config, pause).handlers,
    ...snapshotHandlers(server),
  };
  const game = new GameHost(
    config,
    server,
    saves,
    pause,
    errors,
    observer,
    handlers,
    rooms.disconnect.bind(rooms),
  );
  const notice = new NewVersionNotice(config.versionId, () => {
    matches.dropFinished();
    return game.loadLive();
  });
  const notePlayed = (versionId: string) => {
    if (player.isGuest && !config.preview && !config.isEmbedded)
      noteGuestPlay(config.gameId, versionId);
  };
  notePlayed(config.versionId);
  game.onVersion = (versionId) => {
    notePlayed(versionId);
    matches.versionId = versionId;
    notice.noteRunning(versionId);
  };
  const activity = new ActivityTracker(server, pause, observer, {
    started: likeButton.show.bind(likeButton),
    ended: game.end.bind(game),
    heardOfLive: (versionId) => {
      if (!matches.isInMatch) notice.noteLive(versionId);
    },
  });
  connectControls(game, fullscreen);
  focusGameOnKeyPress();
  game.start(gameUrlOf(config));
  void activity.report();
  if (config.hasBoards) ignoreFailure(new BoardsPanel(leaderboards, config.isEmbedded).load());
  connectAchievementsPanel(achievements, config.achievements.total);
  if (config.hasReports) refreshOwnReports();
}

void play(JSON.parse(page.root.dataset.config ?? '') as PlayConfig);
