import type { PlayConfig } from '../play-config.js';
import { SdkError } from '../sdk-error.js';
import { Activity } from './activity.js';
import { BoardsPanel } from './boards/boards-panel.js';
import { Leaderboards } from './boards/leaderboards.js';
import { connectControls } from './controls.js';
import { returnStrayKeysToGame } from './focus.js';
import { Fullscreen } from './fullscreen.js';
import { GameHost } from './game-host.js';
import { LikeButton } from './like-button.js';
import { page } from './page.js';
import { Pause } from './pause.js';
import { showOwnReports } from './reports/own-reports.js';
import { RecentErrors } from './reports/recent-errors.js';
import { ReportForm } from './reports/report-form.js';
import { Rooms } from './rooms/rooms.js';
import { PlayerSaves } from './saves/player-saves.js';
import { Server } from './server.js';
import { SignInPrompt } from './sign-in-prompt.js';
import { Store } from './store/store.js';

/** The Game is playable without the panels, so one that cannot load just stays hidden. */
const optional = (panel: Promise<void>) => void panel.catch(() => undefined);

async function play(config: PlayConfig): Promise<void> {
  const { player } = config;
  const server = new Server(config.ticket);
  const leaderboards = new Leaderboards(config, server);
  const pause = new Pause();
  const fullscreen = new Fullscreen(config.orientation);
  const signIn = new SignInPrompt(config, pause);
  const likeButton = new LikeButton(config, server, signIn);
  const store = new Store(config, server, signIn, pause);
  const errors = new RecentErrors(server, config.versionId);
  const refreshOwnReports = () => {
    if (!player.isGuest) optional(showOwnReports(server));
  };
  const reportForm = new ReportForm(server, pause, errors, refreshOwnReports);
  const saves = await PlayerSaves.load(
    config,
    server,
    (isFailing) => (page.unsaved.hidden = !isFailing),
  );

  const rooms = new Rooms(config, server, (event) => {
    game.tellOfRoom(event);
  });
  const game: GameHost = new GameHost(
    config,
    saves,
    pause,
    errors,
    {
      requestFullscreen: () => fullscreen.enter(),
      getPlayer: () => player,
      requestSignIn: () => signIn.request(),
      'leaderboards.submit': (args) => leaderboards.submit(args),
      'leaderboards.top': (args) => leaderboards.top(args),
      'leaderboards.aroundMe': (args) => leaderboards.aroundMe(args),
      'store.list': () => store.list(),
      'store.purchase': (args) => store.purchase(args),
      'store.entitlements': () => store.entitlements(),
      'store.consume': (args) => store.consume(args),
      'rooms.create': () => rooms.enter({ how: 'create' }),
      'rooms.join': (args) => rooms.join(args),
      'rooms.quickMatch': () => rooms.enter({ how: 'quickMatch' }),
      'room.send': rooms.send.bind(rooms),
      'room.setState': (args) => rooms.setState(args),
      'room.leave': rooms.leave.bind(rooms),
      tip: () => store.tip(),
      report: (args) => reportForm.request(args),
      snapshot: ([imageBase64]) => {
        if (typeof imageBase64 !== 'string')
          throw new SdkError('invalid_argument', 'There is no picture.');
        return server.call('snapshot', { imageBase64 });
      },
    },
    rooms.disconnect.bind(rooms),
  );
  const activity = new Activity(server, pause, {
    started: likeButton.show.bind(likeButton),
    ended: game.end.bind(game),
  });
  connectControls(game, fullscreen);
  returnStrayKeysToGame();
  game.start(new URL(config.documentPath, location.origin));
  void activity.report();
  optional(new BoardsPanel(server, leaderboards, player.isGuest).load());
  refreshOwnReports();
}

void play(JSON.parse(page.root.dataset.config ?? '') as PlayConfig);
