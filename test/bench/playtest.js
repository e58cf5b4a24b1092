import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { readExamples } from '../../scripts/demo-examples.js';
import { PLAYTHROUGHS } from '../support/example-playthroughs.js';
import { postRpc } from '../support/rpc.js';
import { budgetRow, interleaved, milliseconds } from './measure.js';
import { withSite } from './site.js';

const SCRIPT = [
  { action: 'key', key: 'Space', ms: 100 },
  { action: 'wait', ms: 1900 },
];

export const benchPlaytest = () =>
  withSite(
    ['api', 'worker'],
    async (site) => {
      const { call } = await site.signUp('agent');
      const { html } = (await readExamples()).find(({ slug }) => slug === 'wisp-lasso');
      const play = async () =>
        assert.deepEqual((await call('playtest_game', { html, script: SCRIPT })).problems, []);
      const [ours] = await interleaved([() => milliseconds(play)], { rounds: 9 });
      const baseline = SCRIPT.reduce((sum, { ms }) => sum + ms, 0);
      const name = 'A warm playtest, against its script';
      const met = ours - baseline <= 2000;
      return [{ name, ours, baseline, unit: 'ms', target: 'at most 2 s more', met }];
    },
    { PLAYTEST_CONCURRENCY: '1' },
  );

const FIVE_MINUTES = [
  { action: 'eval', code: 'setInterval(() => (star ? (basket = star.x) : start()), 100)' },
  { action: 'wait', ms: 300_000 },
  { action: 'eval', code: '[score, star, basket, localStorage.best, Date.now()]' },
];

export const benchFastClock = () =>
  withSite(
    ['api', 'worker'],
    async (site) => {
      const { call } = await site.signUp('agent');
      const [, html] = /```html\n([^]*?)```/.exec(readFileSync('docs/game-sdk.md', 'utf8'));
      const play = async (args) => {
        const result = await call('playtest_game', { clock: 'fast', seed: 1, ...args });
        assert.deepEqual(result.problems, []);
        return result;
      };
      const [values, times, sizes] = [[], [], []];
      for (let run = 0; run < 10; run++) {
        const once = async () => values.push((await play({ html, script: FIVE_MINUTES })).values);
        times.push(await milliseconds(once));
      }
      for (const { slug, html } of await readExamples()) {
        const { boardId, ...args } = PLAYTHROUGHS[slug] ?? {};
        if (boardId) sizes.push(Buffer.byteLength(JSON.stringify(await play({ html, ...args }))));
      }
      const equal = values.filter((one) => isDeepStrictEqual(one, values[0])).length;
      return [
        budgetRow(
          'Five minutes on the fast clock, slowest of 10',
          Math.max(...times) / 1000,
          20,
          's',
        ),
        {
          name: 'Of those runs, the ones with equal values',
          ours: equal,
          baseline: 10,
          unit: 'runs',
          target: 'all',
          met: equal === 10,
        },
        budgetRow(
          "Largest result of an example Game's playthrough",
          Math.max(...sizes) / 1000,
          2,
          'KB',
        ),
      ];
    },
    { PLAYTEST_CONCURRENCY: '1' },
  );

export const benchListSizes = () =>
  withSite(['api'], async (site) => {
    const { token } = await site.signUp('agent');
    const listAt = (path) => postRpc(site.url + path, token, { method: 'tools/list' });
    const row = (name, text, budget) =>
      budgetRow(name, Buffer.byteLength(text) / 1000, budget, 'KB');
    const [reference, all] = [await listAt('/mcp'), await listAt('/mcp/all')];
    const read = all.body.result.tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema,
    }));
    return [
      row('Size of tools/list at /mcp', reference.text, 45),
      row('Size of tools/list at /mcp/all', all.text, 90),
      row('Its names, descriptions and input schemas', JSON.stringify(read), 45),
    ];
  });
