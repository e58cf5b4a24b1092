import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { atOnce } from '../support/counting.js';
import { generateGame } from '../support/generated-games.js';
import { postRpc } from '../support/rpc.js';
import { interleaved, median, milliseconds, percentile, requestRate } from './measure.js';
import { withSdkExample, withSite } from './site.js';

export const benchToolsList = () =>
  withSite(['api'], (site) =>
    withSdkExample(async (exampleUrl) => {
      const message = { method: 'tools/list' };
      const callers = await atOnce(32, async (index) => ({
        token: (await site.signUp(`agent-${index}`)).token,
        message,
      }));
      const list = { url: `${site.url}/mcp`, callers, expected: '"name":"discard_staged"' };
      const [one, many, baseline] = await interleaved(
        [
          () => requestRate({ ...list, callers: callers.slice(0, 1) }),
          () => requestRate(list),
          () => requestRate({ ...list, url: exampleUrl }),
        ],
        { rounds: 3 },
      );
      const row = (name, ours) => ({
        name,
        ours,
        baseline,
        unit: 'requests/s',
        target: 'at least 3x the SDK example',
        met: ours >= 3 * baseline,
      });
      return [row('tools/list, one credential', one), row('tools/list, 32 accounts', many)];
    }),
  );

export const benchPingWhileValidating = () =>
  withSite(['api'], async (site) => {
    const { token, call } = await site.signUp('agent');
    const html = generateGame(2 * 1024 * 1024, { heavy: 'script' });
    async function pings(count) {
      const times = [];
      while (times.length < count) {
        times.push(
          await milliseconds(async () =>
            assert.deepEqual(
              (await postRpc(`${site.url}/mcp`, token, { method: 'ping' })).body.result,
              {},
            ),
          ),
        );
        await sleep(10);
      }
      return times;
    }
    const validate = async () => assert.equal((await call('validate_game', { html })).ok, true);

    await Promise.all([pings(100), validate()]);
    const idle = await pings(300);
    let measuring = true;
    const load = atOnce(2, async () => {
      while (measuring) await validate();
    });
    const busy = await pings(300).finally(() => (measuring = false));
    await load;
    const row = (name, statistic, limit) => ({
      name: `ping while validating 2 MiB Games, against idle: ${name}`,
      ours: statistic(busy),
      baseline: statistic(idle),
      unit: 'ms',
      target: `under ${limit} ms`,
      met: statistic(busy) < limit,
    });
    return [row('median', median, 20), row('p99', (times) => percentile(times, 0.99), 100)];
  });
