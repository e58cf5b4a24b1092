import { onRealPostgres } from '../support/databases.js';
import { benchBigWork, benchEmbeddedBackup, benchManyGames } from './big-work.js';
import { benchCatalogue, benchRepeatVisit } from './catalogue.js';
import { benchCrowd, benchHotFiles } from './delivery.js';
import { benchPingWhileValidating, benchToolsList } from './endpoint.js';
import { benchImage } from './images.js';
import { benchInsights } from './insights.js';
import { benchLeaderboards } from './leaderboards.js';
import { benchGetGame, benchStats } from './live-game.js';
import { benchMatches } from './matches.js';
import { benchIdleMemory, benchLargeRequests, benchSoak } from './memory.js';
import { benchNeighbours } from './neighbours.js';
import { benchMostPlayers, benchPlayers } from './players.js';
import { benchFastClock, benchListSizes, benchPlaytest } from './playtest.js';
import { benchReturningPlayer } from './returning-player.js';
import { benchIdlePlayers, benchRooms, benchRoomsOnPostgres } from './rooms.js';
import { benchSaves } from './saves.js';
import { benchStores } from './stores.js';
import { benchSecondPublish, benchUploadMemory } from './uploads.js';
import { benchValidator } from './validator.js';

const BENCHMARKS = {
  'tools-list': benchToolsList,
  validator: benchValidator,
  ping: benchPingWhileValidating,
  'get-game': benchGetGame,
  stats: benchStats,
  insights: benchInsights,
  leaderboards: benchLeaderboards,
  saves: benchSaves,
  matches: benchMatches,
  'big-work': benchBigWork,
  'many-games': benchManyGames,
  'embedded-backup': benchEmbeddedBackup,
  image: benchImage,
  rooms: benchRooms,
  'rooms-postgres': benchRoomsOnPostgres,
  'idle-players': benchIdlePlayers,
  catalogue: benchCatalogue,
  'repeat-visit': benchRepeatVisit,
  playtest: benchPlaytest,
  'fast-clock': benchFastClock,
  'list-sizes': benchListSizes,
  stores: benchStores,
  'idle-memory': benchIdleMemory,
  'large-requests': benchLargeRequests,
  'upload-memory': benchUploadMemory,
  'second-publish': benchSecondPublish,
  'returning-player': benchReturningPlayer,
  'hot-files': benchHotFiles,
  crowd: benchCrowd,
  neighbours: benchNeighbours,
  players: benchPlayers,
  'most-players': benchMostPlayers,
  soak: benchSoak,
};

const asked = process.argv.slice(2);
if (!onRealPostgres || asked.some((name) => !(name in BENCHMARKS))) {
  const names = Object.keys(BENCHMARKS).join(' ');
  console.error(`Usage: TEST_DATABASE_URL=postgres://… npm run bench -- [${names}]`);
  process.exit(1);
}

const figure = (value) => Number(value.toPrecision(3));

console.log('| Measure | Ours | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|');
for (const benchmark of asked.length > 0 ? asked : Object.keys(BENCHMARKS)) {
  for (const { name, ours, baseline, unit, target, met } of await BENCHMARKS[benchmark]()) {
    const cells = [
      name,
      `${figure(ours)} ${unit}`,
      `${figure(baseline)} ${unit}`,
      (ours / baseline).toFixed(2),
      ...(target ? [target, met ? 'yes' : 'NO'] : ['none', '']),
    ];
    console.log(`| ${cells.join(' | ')} |`);
  }
}
