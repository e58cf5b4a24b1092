import { readFileSync } from 'node:fs';
import { check, found, page, RULES } from '../../../../test/support/validation.js';
import { generateGame } from '../../../../test/support/generated-games.js';
import { packageFile } from '../../../platform/package.js';
import { SEVERITY_OF } from './codes.js';
import { validationReport } from './report.js';
import { validateGame } from './validate-game.js';

describe('the file as a whole', () => {
  it.each(['script', 'markup'])('passes a %s-heavy Game untouched', (heavy) => {
    const html = generateGame(20_000, { heavy });
    expect(html).toHaveLength(20_000);
    expect(validateGame(html, RULES)).toEqual({
      report: { ok: true, errors: [], warnings: [], info: [] },
      sanitized: html,
    });
  });

  it('accepts a bare fragment, with warnings', () => {
    expect(found('<canvas id=c></canvas><script>c.width=9</script>')).toEqual([
      'warning doctype_missing 1',
      'warning viewport_missing 1',
    ]);
  });

  it.each(['', ' \r\n\t', '\uFEFF'])('calls %j empty', (html) => {
    expect(check(html).errors).toMatchObject([{ code: 'empty' }]);
  });

  it.each([
    ['a path', './game/index.html', 'starts with `./game/index.html`'],
    ['bare JavaScript', 'for (i = 0; i<n; i++) out += "<b>" + i;', 'in a <script>'],
    ['a JSON string', JSON.stringify(page('')), 'JSON'],
    ['a JSON object', JSON.stringify({ html: page('') }), 'JSON'],
    ['escaped tags', page('').replaceAll('<', '&lt;'), 'escaped'],
    ['UTF-16', Buffer.from(`\uFEFF${page('')}`, 'utf16le').toString(), 'UTF-16'],
  ])('says that %s is not HTML', (_, html, advice) => {
    expect(check(html).errors).toEqual([
      { code: 'not_html', line: 1, message: expect.stringContaining(advice) },
    ]);
  });

  it.each([
    [`\`\`\`html\n${page('')}\n\`\`\``, 1],
    [`Here is the game:\n\n\`\`\`\n${page('')}\n\`\`\`\nEnjoy!`, 3],
    [`${page('')}</html>\n\`\`\``, 3],
  ])('names a Markdown fence in %j', (html, line) => {
    expect(found(html)).toEqual([`error markdown_fence ${line}`]);
  });

  it('sees no fence in a comment, in text or in a script', () => {
    const body = '<pre>\n```\n</pre><script>s = "</html>```"</script>';
    expect(found(`<!--\n\`\`\`\n-->${page(body)}`)).toEqual([]);
  });

  it.each([
    '<script>\nfunction draw() {',
    '<script>\ndraw();',
    '<script>draw()</scr',
    '<script>s = "<!--<script>"</script>',
    '<style>\nbody {',
    '<img src="data:image/png;base64,AAA',
    '<!-- the end',
    '<svg><script>draw(',
  ])('says that a file ending in %j is cut off', (ending) => {
    expect(found(page(ending))).toEqual(['error truncated 2']);
  });

  it('gives the line of an end tag that is cut off', () => {
    expect(found(page('<p>\n\n</bo'))).toEqual(['error truncated 4']);
  });

  it('documents every code', () => {
    const manual = readFileSync(packageFile('docs/validation.md'), 'utf8');
    const listed = [...manual.matchAll(/^\| `([a-z_]+)`/gm)].map(([, code]) => code);
    expect(listed).toEqual(Object.keys(SEVERITY_OF));
  });
});

describe('limits', () => {
  const html = page('<p>é</p>');
  const maxBytes = Buffer.byteLength(html);

  it('counts bytes of UTF-8, up to and including the limit', () => {
    expect(found(html, { maxBytes })).toEqual([]);
    expect(found(html, { maxBytes: maxBytes - 1 })).toEqual(['error too_large']);
  });

  it('measures what is left after sanitizing', () => {
    expect(check(`\uFEFF${html}<base href="/">`, { maxBytes }).ok).toBe(true);
    expect(check(`${html}<base href="a>${'b'.repeat(99)}">`, { maxBytes }).ok).toBe(true);
    expect(check(`${html}<base href="/">.`, { maxBytes }).ok).toBe(false);
  });

  it('counts <html> and <body> in the depth', () => {
    expect(found(page('<div>\n'.repeat(8)), { maxDepth: 10 })).toEqual([]);
    expect(found(page('<div>\n'.repeat(99)), { maxDepth: 10 })).toEqual(['error too_deep 10']);
  });

  it('does not count elements that close each other', () => {
    expect(found(page('<p>a<li>b'.repeat(99)), { maxDepth: 10 })).toEqual([]);
  });
});

describe('the report', () => {
  const faulty = [
    '<script src="engine.js"></script>',
    '<img alt="😀"\n src="https://example.com/a.png">',
    '<style>\n@import "skin.css";</style>',
    '<script>\n// \u2028\nMiraDock.start();</script>',
    '<script>\n\nlet = = 1</script>',
  ].join('\n');

  it.each(['\n', '\r\n', '\r'])('has every problem at its line when lines end in %j', (end) => {
    expect(found(page(faulty).replaceAll('\n', end))).toEqual([
      'error sibling_file 2',
      'error sibling_file 6',
      'error sdk_unknown_member 9',
      'error script_syntax 12',
      'warning media_blocked 4',
    ]);
  });

  it('fits its schema', () => {
    const report = check(page(faulty));
    expect(validationReport.parse(report)).toEqual(report);
  });

  it('counts the findings that it leaves out', () => {
    const { warnings } = check(page('<img src="a.png">\n'.repeat(500)));
    expect(warnings).toHaveLength(11);
    expect(warnings.at(-1).message).toMatch(/^490 more/);
  });

  it('shortens what it quotes', () => {
    const long = 'x'.repeat(5000);
    const { errors } = check(
      page(`<script src="${long}"></script><script>MiraDock.${long}()</script>
      <script>let ${long}, ${long}</script><script>miradock.${long}()</script>`),
    );
    expect(errors).toHaveLength(4);
    for (const { message } of errors) expect(message.length).toBeLessThan(400);
  });
});
