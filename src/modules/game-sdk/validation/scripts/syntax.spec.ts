import { check, found, page, script } from '../../../../../test/support/validation.js';

describe('syntax', () => {
  it.each([
    '<!-- hidden from old browsers\nrun()\n//-->',
    'with (Math) x = 010 + PI; var let, yield, await, static = "\\07"',
    'if (a) function b() {}',
    'for (var i = 0 in {}); if (never) f() = 1',
    'class A { static #n = 1n; static { A.#n ||= #n in A } }',
    '{ using file = open2() }',
    '/(?i:a)b|(?<n>c)|(?<n>d)/; /[\\p{L}--[a-z]]/v; /]{/',
    'var top; s = "\u200B\0\x01\x7f"; t = "<\\/script>"',
  ])('accepts %j', (code) => {
    expect(found(script(code))).toEqual([]);
  });

  it.each([
    ['let a; let a', 'already|Duplicate'],
    ['return', 'return'],
    ['function f() {', 'never closed'],
    ['import a from "a"', 'type="module"'],
    ['await go()', 'type="module"'],
    ['s = "</script>"', '<\\\\/script>'],
    ['r = /(/', 'regular expression'],
    ['r = /a/gg', 'flag'],
    ['let speed: number = 1', 'let speed: number'],
    ['@sealed class A {}', '@sealed'],
    ['let a\u200B = 1', 'invisible'],
    ['function location() {}', 'declared by the browser'],
    ['let top = 0', 'declared by the browser'],
  ])('refuses %j', (code, advice) => {
    expect(check(script(code)).errors).toEqual([
      { code: 'script_syntax', line: 2, message: expect.stringMatching(advice) },
    ]);
  });

  it('reads a module as strict, with await at the top', () => {
    expect(found(script('await go(); export const top = 1', 'module'))).toEqual([]);
    expect(found(script('with (a) {}', ' Module '))).toEqual(['error script_syntax 2']);
  });

  it('finds a name that two scripts declare', () => {
    const two = (first, second) => page(`<script>${first}</script>\n<script>${second}</script>`);
    expect(found(two('let { a } = b', 'function a() {}'))).toEqual(['error script_syntax 3']);
    expect(found(two('var a', 'function a() {}'))).toEqual([]);
  });

  it('reports nesting that overflows the stack, and walks a long chain', () => {
    expect(found(script('['.repeat(200_000)))).toEqual(['error too_deep 2']);
    expect(found(script(`fetch(${'"a" + '.repeat(50_000)}b)`))).toEqual(['warning network_call 2']);
  });

  it.each(['application/json', 'x-shader/x-vertex', 'text/twine-javascript', 'text/babel'])(
    'leaves a script of type %s alone',
    (type) => {
      expect(found(script('void main() { fetch(', type))).toEqual([]);
    },
  );

  it.each([
    '<script type="text/javascript; charset=utf-8">go()</script>',
    '<script src="https://unpkg.com/a@1.0.0">go()</script>',
  ])('warns that %s does not run', (body) => {
    expect(found(page(body))).toEqual(['warning script_not_run 2']);
  });

  it('reads handlers as function bodies, and other attributes not at all', () => {
    expect(found(page('<a onclick="if (a &lt; b) return false" online="a b">'))).toEqual([]);
    expect(found(page('<a\nONCLICK="a();\ngo(">'))).toEqual(['error script_syntax 4']);
  });

  it('reads an SVG script with its entities and CDATA', () => {
    const svg = (code) => page(`<svg><script>${code}</script></svg>`);
    expect(found(svg('a &lt; b; <![CDATA[ c < d ]]>'))).toEqual([]);
    expect(found(svg('\ngo('))).toEqual(['error script_syntax 3']);
  });

  it('reads a javascript: link, whose faults only warn', () => {
    expect(found(page('<a href="javascript:MiraDock.start(%22a%22)">'))).toEqual([
      'warning sdk_unknown_member 2',
    ]);
  });
});

describe('imports', () => {
  const CDN = 'https://unpkg.com/three@0.160.0';
  const map = (imports) =>
    `<script type="importmap">${JSON.stringify({ imports }, null, 1)}</script>`;
  const module = (code) => `<script type="module">${code}</script>`;

  it.each([
    ['import "./a.js"', 'error sibling_file 2'],
    ['export * from "https://example.com/a.js"', 'error host_not_allowed 2'],
    ['import * as THREE from "three"', 'error bare_import 2'],
    ['import("https://example.com/a.js")', 'error host_not_allowed 2'],
    ['import(`./levels/${n}.js`)', 'error sibling_file 2'],
    ['if (isNode) import("fs")', 'warning bare_import 2'],
    ['if (isNode) import("node:fs")', 'warning host_not_allowed 2'],
  ])('%s: %s', (code, finding) => {
    expect(found(script(code, 'module'))).toEqual([finding]);
  });

  it('resolves names, prefixes and URLs through a map', () => {
    const imports = { three: CDN, 'three/addons/': `${CDN}/jsm/`, './a.js': CDN };
    const code = 'import "three"; import "three/addons/b.js"; import "./a.js"; import(chosen)';
    expect(found(page(map(imports) + module(code)))).toEqual([]);
  });

  it('applies a late map to dynamic imports only', () => {
    const late = (code) => found(page(module(code) + map({ three: CDN })));
    expect(late('import "three"')).toEqual(['error bare_import 2']);
    expect(late('import("three")')).toEqual([]);
  });

  it('reports each bad address once, at its line in the map', () => {
    const imports = { a: 'https://example.com/a.js', b: 'b', 'c/': CDN };
    expect(found(page(map(imports) + module('import "a"')))).toEqual([
      'error host_not_allowed 4',
      'error import_map_invalid 5',
      'error import_map_invalid 6',
    ]);
  });

  it.each(['{"imports": {},}', '[]', '{"imports": 1}'])('refuses the map %s', (json) => {
    expect(found(script(json, 'importmap'))).toEqual(['error import_map_invalid 2']);
  });
});
