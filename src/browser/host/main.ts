import type { PlayConfig } from '../play-config.js';
import { connectControls } from './controls.js';
import { returnStrayKeysToGame } from './focus.js';
import { Fullscreen } from './fullscreen.js';
import { GameHost } from './game-host.js';
import { page } from './page.js';
import { PlayerSaves } from './player-saves.js';

async function play(config: PlayConfig): Promise<void> {
  const saves = await PlayerSaves.load(config, () => (page.unsaved.hidden = false));
  const fullscreen = new Fullscreen(config.orientation);
  const game = new GameHost(config, saves, fullscreen);
  connectControls(game, fullscreen);
  returnStrayKeysToGame();
  game.start(new URL(config.documentPath, location.origin));
}

void play(JSON.parse(page.root.dataset.config ?? '') as PlayConfig);
