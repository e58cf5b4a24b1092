import 'reflect-metadata';
import assert from 'node:assert/strict';
import { parse as parseJavaScript } from 'acorn';
import { parse as parseHtml } from 'parse5';
import { GameValidator } from '../../dist/src/modules/game-sdk/validation/game-validator.js';
import { Settings } from '../../dist/src/platform/config/settings.js';
import { generateGame } from '../support/generated-games.js';

const LARGE = 2 * 1024 * 1024;
const SMALL = 200 * 1024;
const WARM_UP_ROUNDS = 3;
const ROUNDS = 15;

/** The least that a validator built on these two would do: findings need locations. */
function parseOnce(html) {
  const document = parseHtml(html, { sourceCodeLocationInfo: true });
  const body = document.childNodes.at(-1).childNodes.at(-1);
  const script = body.childNodes.findLast((node) => node.nodeName === 'script');
  parseJavaScript(script.childNodes[0].value, { ecmaVersion: 'latest' });
}

/** Takes turns between the runs, so that a busy moment slows them all. */
async function medians(runs) {
  const times = runs.map(() => []);
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    for (const [index, run] of runs.entries()) {
      const start = performance.now();
      await run();
      if (round >= 0) times[index].push(performance.now() - start);
    }
  }
  return times.map((all) => Number(all.sort((a, b) => a - b)[ROUNDS >> 1].toFixed(1)));
}

async function benchKind(validator, heavy) {
  const validate = async (html) => {
    const { report, sanitized } = await validator.validate(html);
    assert.deepEqual([report.ok, report.errors, report.warnings], [true, [], []]);
    assert.equal(sanitized.length, html.length);
  };
  const large = generateGame(LARGE, { heavy });
  const small = generateGame(SMALL, { heavy });
  const [ours, oursSmall, parsers] = await medians([
    () => validate(large),
    () => validate(small),
    () => parseOnce(large),
  ]);
  return [
    {
      name: `Validate 2 MiB, ${heavy}-heavy`,
      ours,
      baseline: parsers,
      unit: 'ms',
      target: 'at most parse5 + acorn',
      met: ours <= parsers,
    },
    {
      name: `Validate 2 MiB against 200 KiB, ${heavy}-heavy`,
      ours,
      baseline: oursSmall,
      unit: 'ms',
      target: 'at most 12x',
      met: ours <= 12 * oursSmall,
    },
  ];
}

export async function benchValidator() {
  const validator = new GameValidator(new Settings());
  try {
    return [...(await benchKind(validator, 'script')), ...(await benchKind(validator, 'markup'))];
  } finally {
    await validator.onApplicationShutdown();
  }
}
