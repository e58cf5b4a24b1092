import { atOnce } from '../support/counting.js';
import { gameHtml } from '../support/games.js';
import { asUpload, plain } from '../support/pictures.js';
import { startRedis } from '../support/redis.js';
import { toolCall } from '../support/rpc.js';
import { interleaved, milliseconds, requestRate } from './measure.js';
import { withSite } from './site.js';

const ROLES = ['api', 'worker'];

async function measuresOf(site) {
  const agents = await atOnce(32, async (index) => {
    const agent = await site.signUp(`agent-${index}`);
    const { gameId } = await agent.call('publish_game', { title: 'Bench', html: gameHtml() });
    return { ...agent, gameId, message: toolCall('get_game', { gameId }) };
  });
  const picture = asUpload(await plain('teal', 1280, 720).png().toBuffer());
  const upload = ({ call, gameId }) => call('set_game_image', { gameId, ...picture });
  return {
    calls: () =>
      requestRate({ url: `${site.url}/mcp`, callers: agents, expected: '"versionCount":1' }),
    images: async () =>
      (agents.length * 1000) / (await milliseconds(() => Promise.all(agents.map(upload)))),
  };
}

/** What REDIS_URL changes, beside rooms. */
export async function benchStores() {
  const redis = await startRedis();
  const compare = async (sites) => {
    const measures = [await measuresOf(sites[0]), await measuresOf(sites[1])];
    const row = async (name, key, unit) => {
      const [ours, baseline] = await interleaved(
        measures.map((one) => one[key]),
        { rounds: 3 },
      );
      return { name: `${name} with Redis, against without`, ours, baseline, unit };
    };
    return [
      await row('get_game', 'calls', 'requests/s'),
      await row('set_game_image', 'images', 'images/s'),
    ];
  };
  return withSite(
    ROLES,
    (withRedis) => withSite(ROLES, (without) => compare([withRedis, without])),
    { REDIS_URL: redis.url },
  ).finally(redis.stop);
}
