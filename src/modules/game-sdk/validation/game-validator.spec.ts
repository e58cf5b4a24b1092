import 'reflect-metadata';
import { COSTLY_GAMES } from '../../../../test/support/costly-games.js';
import { generateGame } from '../../../../test/support/generated-games.js';
import { page, script } from '../../../../test/support/validation.js';
import { Settings } from '../../../platform/config/settings.js';
import { contentOf } from '../../../platform/blobs/content.js';
import { RequestContext, runFor } from '../../../platform/request-context.js';
import { oneFileBuild } from '../files/game-build.js';
import { GameValidator } from './game-validator.js';

describe('GameValidator', () => {
  let validator;
  const start = (settings = {}) => {
    validator = new GameValidator(
      Object.assign(new Settings(), { VALIDATION_THREADS: 1 }, settings),
    );
  };
  const validate = (html) => validator.validate(oneFileBuild(html));
  const errorCodes = async (html) => (await validate(html)).report.errors.map(({ code }) => code);
  const times = (length, make) => Array.from({ length }, make);

  // Every paragraph reopens all the formatting elements before it: far more work than a second's.
  const formatting = times(2000, (_, id) => `<b id=${id}>`).join('');
  const ENDLESS = page(`<p>${formatting}${'<p>a'.repeat(500_000)}`);
  const IMPATIENT = { LIMIT_VALIDATION_SECONDS: 1, LIMIT_HTML_DEPTH: 5000 };

  afterEach(() => validator.onApplicationShutdown());

  it('returns UTF-8 with its NULs, and the same again for those bytes', async () => {
    start();
    const html = script('s = "\0é😀"');
    const first = await validate(`\uFEFF${html}`);
    expect(first.sanitized).toEqual(Buffer.from(html));
    expect(await validate(first.sanitized)).toEqual({
      report: { ...first.report, ok: true, warnings: [] },
      sanitized: Buffer.from(html),
      rules: null,
    });
  });

  it('takes its rules from the settings', async () => {
    start({ GAME_CDN_HOSTS: ['cdn.test'], PUBLIC_URL: 'https://a.test', LIMIT_GAME_BYTES: 200 });
    expect(await errorCodes(page('<script src="//cdn.test/a.js"></script>'))).toEqual([]);
    expect(await errorCodes(page('<script src="//unpkg.com/a"></script>'))).toEqual([
      'host_not_allowed',
    ]);
    expect(await errorCodes(page('a'.repeat(200)))).toEqual(['too_large']);
  });

  it('reads the small files first, and says which were too large to read', async () => {
    start();
    const files = Object.entries({ 'engine.js': '('.repeat(5_000_000), 'game.js': 'let = = 1' });
    const { report } = await validator.validate({
      ...oneFileBuild(page('<script src="engine.js"></script><script src="game.js"></script>')),
      files: files.map(([path, text]) => ({ path, ...contentOf(Buffer.from(text)) })),
    });
    expect(report).toMatchObject({
      errors: [{ code: 'script_syntax', file: 'game.js' }],
      info: [{ code: 'not_checked', file: 'engine.js' }],
    });
  });

  it('gives an uploaded page more room, and reads no more of its code than of files', async () => {
    start();
    const html = script(`data = "${'a'.repeat(15_000_000)}"`);
    expect(await errorCodes(html)).toEqual(['too_large']);
    const { report } = await validator.validate({ ...oneFileBuild(html), isUpload: true });
    expect(report).toMatchObject({ ok: true, info: [{ code: 'not_checked' }] });
  });

  it('stops at the time limit, and does not charge those that waited', async () => {
    start(IMPATIENT);
    const slow = times(2, () => errorCodes(ENDLESS));
    expect(await errorCodes(page(''))).toEqual([]);
    for (const codes of await Promise.all(slow)) expect(codes).toEqual(['time_limit']);
  });

  it('stops at the memory limit, and serves those that waited', async () => {
    start({ LIMIT_VALIDATION_MEMORY_MIB: 32, LIMIT_VALIDATION_SECONDS: 100 });
    const hungry = times(1, () => errorCodes(script('a();'.repeat(500_000))));
    expect(await errorCodes(generateGame(5000))).toEqual([]);
    for (const codes of await Promise.all(hungry)) expect(codes).toEqual(['memory_limit']);
  });

  it('survives nesting of any kind', async () => {
    start();
    expect(await errorCodes('<div>'.repeat(400_000))).toEqual(['too_deep']);
    expect(await errorCodes(script('('.repeat(1_000_000)))).toEqual(['too_deep']);
    expect(await errorCodes(script(`/${'('.repeat(1_000_000)}/`))).toEqual(['too_deep']);
  });

  it.each(Object.entries(COSTLY_GAMES))('reads %s to its end', async (_name, gameOf) => {
    start();
    expect(await errorCodes(gameOf(2_000_000))).toEqual([]);
  });

  it('keeps a thread for others, and stops the work of a caller who has gone', async () => {
    start({ ...IMPATIENT, VALIDATION_THREADS: 2, LIMIT_VALIDATION_SECONDS: 1000 });
    const noisy = new RequestContext('request', 'noisy');
    const abandoned = Promise.allSettled(times(3, () => runFor(noisy, () => errorCodes(ENDLESS))));
    const asQuiet = () =>
      runFor(new RequestContext('request', 'quiet'), () => errorCodes(page('')));
    expect(await asQuiet()).toEqual([]);
    noisy.abandon();
    expect(await abandoned).toMatchObject(times(3, () => ({ reason: { code: 'bad_request' } })));
    expect(await Promise.all(times(2, asQuiet))).toEqual([[], []]);
  });

  it('refuses at once when the queue is full, and recovers', async () => {
    start({ LIMIT_VALIDATION_QUEUE: 2 });
    let finished = 0;
    const accepted = times(3, () => errorCodes(page('')).then(() => finished++));
    await expect(validate(page(''))).rejects.toMatchObject({
      code: 'rate_limited',
      details: { retry_after_seconds: 2 },
    });
    expect(finished).toBe(0);
    await Promise.all(accepted);
    expect(await errorCodes(page(''))).toEqual([]);
  });
});
