import 'reflect-metadata';
import assert from 'node:assert/strict';
import { parse as parseJavaScript } from 'acorn';
import { parse as parseHtml } from 'parse5';
import { oneFileBuild } from '../../dist/src/modules/game-sdk/files/game-build.js';
import { GameValidator } from '../../dist/src/modules/game-sdk/validation/game-validator.js';
import { Settings } from '../../dist/src/platform/config/settings.js';
import { COSTLY_GAMES } from '../support/costly-games.js';
import { generateGame } from '../support/generated-games.js';
import { interleaved, milliseconds } from './measure.js';

const LARGE = 2 * 1024 * 1024;
const SMALL = 200 * 1024;
// Timed one by one, most small runs would miss the garbage collection that they cause.
const SMALL_RUNS = 10;

/** The least that a validator built on these two would do: findings need locations. */
function parseOnce(html) {
  const document = parseHtml(html, { sourceCodeLocationInfo: true });
  const body = document.childNodes.at(-1).childNodes.at(-1);
  const script = body.childNodes.findLast((node) => node.nodeName === 'script');
  parseJavaScript(script.childNodes[0].value, { ecmaVersion: 'latest' });
}

async function benchKind(validator, heavy) {
  const validate = async (html) => {
    const { report, sanitized } = await validator.validate(oneFileBuild(html));
    assert.deepEqual([report.ok, report.errors, report.warnings], [true, [], []]);
    assert.equal(sanitized.length, html.length);
  };
  const large = generateGame(LARGE, { heavy });
  const small = generateGame(SMALL, { heavy });
  const validateSmall = async () => {
    for (let run = 0; run < SMALL_RUNS; run++) await validate(small);
  };
  const [ours, oursSmall, parsers] = await interleaved(
    [
      () => milliseconds(() => validate(large)),
      async () => (await milliseconds(validateSmall)) / SMALL_RUNS,
      () => milliseconds(() => parseOnce(large)),
    ],
    { rounds: 15, warmUp: 3 },
  );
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

async function benchCostly(validator, name, gameOf) {
  const validate = (html, runs) => async () => {
    const total = await milliseconds(async () => {
      for (let run = 0; run < runs; run++)
        assert.deepEqual((await validator.validate(oneFileBuild(html))).report.errors, []);
    });
    return total / runs;
  };
  const [ours, baseline] = await interleaved(
    [validate(gameOf(250_000), 1), validate(gameOf(25_000), SMALL_RUNS)],
    { rounds: 31, warmUp: 5 },
  );
  return {
    name: `Validate 250 KB against 25 KB, ${name}`,
    ours,
    baseline,
    unit: 'ms',
    target: 'at most 12x',
    met: ours <= 12 * baseline,
  };
}

export async function benchValidator() {
  const validator = new GameValidator(new Settings());
  try {
    const rows = [];
    for (const heavy of ['script', 'markup']) rows.push(...(await benchKind(validator, heavy)));
    for (const entry of Object.entries(COSTLY_GAMES))
      rows.push(await benchCostly(validator, ...entry));
    return rows;
  } finally {
    await validator.onApplicationShutdown();
  }
}
