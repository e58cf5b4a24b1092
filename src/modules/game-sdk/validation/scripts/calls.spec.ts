import { check, found, page, RULES, script } from '../../../../../test/support/validation.js';

describe('SDK members', () => {
  it.each([
    'MiraDock.ready(); window.MiraDock?.storage.get("a").then(show)',
    'MiraDock.version.toString(); MiraDock.ready.call(null); MiraDock.hasOwnProperty("a")',
    'MiraDock[name](); MiraDock.storage[name]()',
    '// MiraDock.start()\ns = "MiraDock.start()"',
    'function test(MiraDock) { MiraDock.start() }',
    'game.MiraDock.start()',
    'const miradock = window.MiraDock; miradock.ready()',
    'window.Miradock = MiraDock; Miradock.ready(); window.Miradock.ready()',
    'let sdk = MiraDock; sdk = other; sdk.start()',
    'var a = b, b = a; a.start()',
    'if (MiraDock.ads) showButton()',
  ])('finds nothing in %j', (code) => {
    expect(found(script(code))).toEqual([]);
  });

  it.each([
    'MiraDock.start()',
    'window.MiraDock.start()',
    'globalThis["MiraDock"]["start"]()',
    'MiraDock?.start()',
    'if (window.MiraDock) MiraDock.start()',
    'if (MiraDock.storage) MiraDock.storage.clear()',
    'MiraDock.storage()',
    'MiraDock.ads.show()',
    'new MiraDock()',
    'const sdk = window.MiraDock || {}; sdk.start()',
    'var MiraDock = window.MiraDock || {}; MiraDock.start()',
    'let sdk = null; onload = () => { sdk = MiraDock }; function go() { sdk.start() }',
    'const { storage: saves } = MiraDock; saves.clear()',
    'const sdk = typeof MiraDock === "undefined" ? null : MiraDock; sdk.start()',
    'window.MiraDock = window.MiraDock || {}; MiraDock.start()',
  ])('refuses %j', (code) => {
    expect(found(script(code))).toEqual(['error sdk_unknown_member 2']);
  });

  it.each([
    'MiraDock.start?.()',
    'MiraDock.ads?.show()',
    'if (MiraDock.start) MiraDock.start()',
    'MiraDock.start && MiraDock.start()',
    'if (typeof MiraDock.start === "function") MiraDock.start()',
    'if (undefined !== MiraDock.start) MiraDock.start()',
    'if ("start" in MiraDock) MiraDock.start()',
    'name = MiraDock.player.name',
  ])('only warns of %j', (code) => {
    expect(found(script(code))).toEqual(['warning sdk_unknown_member 2']);
  });

  it('names a wrong case', () => {
    expect(found(script('Miradock.ready()'))).toEqual(['error sdk_wrong_case 2']);
    expect(found(script('window.miraDock?.ready()'))).toEqual(['warning sdk_wrong_case 2']);
  });

  it('suggests what was meant', () => {
    const advice = (code) => check(script(code)).errors[0].message;
    expect(advice('MiraDock.raedy()')).toContain('Did you mean MiraDock.ready?');
    expect(advice('MiraDock.storage()')).toContain('storage.get, storage.set');
    expect(advice('MiraDock.showAdvert()')).toContain('get_game_sdk_spec');
  });
});

describe('browser APIs', () => {
  it.each([
    ['fetch("https://example.com/scores")', 'warning network_call'],
    ['window.fetch("levels/" + n)', 'warning network_call'],
    ['fetch(address)', 'warning network_call'],
    ['{ const fetch = mine } fetch("a.json")', 'warning network_call'],
    ['new XMLHttpRequest()', 'warning network_call'],
    ['new WebSocket("wss://unpkg.com")', 'warning network_call'],
    ['navigator.sendBeacon("/log")', 'warning network_call'],
    [
      'const store = window.caches || window.mozCaches; store.open("a")',
      'warning storage_unavailable',
    ],
    ['var caches = window.caches; caches.open("a")', 'warning storage_unavailable'],
    ['navigator.mediaDevices.getUserMedia({ audio: true })', 'warning permission_blocked'],
    ['navigator.share({ text: "Hi" })', 'warning permission_blocked'],
    ['navigator.clipboard?.readText()', 'warning permission_blocked'],
    ['this.load.image("ship", "ship.png")', 'warning missing_file'],
    ['navigator.serviceWorker.register("sw.js")', 'warning storage_unavailable'],
    ['open("https://example.com")', 'warning popup_blocked'],
    ['location.href = "menu.html"', 'warning navigation_blocked'],
    ['window.location = "https://example.com"', 'warning navigation_blocked'],
    ['image.src = `img/${name}.png`', 'warning media_blocked'],
    ['image.setAttribute("src", "ship.png")', 'warning media_blocked'],
    ['new Audio("jump.wav")', 'warning media_blocked'],
    ['tag.src = "https://example.com/a.js"', 'warning host_not_allowed'],
    ['new Worker("ai.js")', 'error sibling_file'],
    ['new Worker(new URL("ai.js", import.meta.url))', 'error sibling_file'],
    ['new Worker("https://unpkg.com/a@1.0.0")', 'error worker_url'],
    ['const run = () => importScripts("https://example.com/a.js")', 'error host_not_allowed'],
  ])('%s: %s', (code, finding) => {
    const type = code.includes('import.meta') ? 'module' : '';
    expect(found(script(code, type))).toEqual([`${finding} 2`]);
  });

  it.each([
    'open(1); function open(cell) {}',
    'function f() { fetch(1); if (a) { var fetch = b } }',
    '[].map(({ a: [fetch] }, ...open) => fetch(open()))',
    'try {} catch (open) { open() }',
    'var self = this; self.open(); door.open(); dog.fetch("ball")',
    'const CDN = "https://unpkg.com/a@1.0.0/"; fetch(`${CDN}${name}.json`)',
    'fetch("data:text/plain," + text); new Worker(URL.createObjectURL(blob))',
    'location.reload(); location.href = "#menu"; location.href = location.href',
    'edge.src = "north"; image.src = canvas.toDataURL(); new Audio()',
    'localStorage.best = eval("1"); alert(document.cookie)',
  ])('finds nothing in %j', (code) => {
    expect(found(script(code))).toEqual([]);
  });

  it('shares the names of classic scripts, but not of modules', () => {
    const game = (type) => page(`<a onclick="open()"><script ${type}>function open() {}</script>`);
    expect(found(game(''))).toEqual([]);
    expect(found(game('type=module'))).toEqual(['warning popup_blocked 2']);
  });
});

describe('hints and prices', () => {
  const withMembers = (...more) => ({ sdkMembers: [...RULES.sdkMembers, ...more] });

  it('suggests a snapshot only where the SDK has one and the Game takes none', () => {
    const rules = withMembers('snapshot');
    expect(found(script(''))).toEqual([]);
    expect(found(script('// MiraDock.snapshot()'), rules)).toEqual(['info snapshot_missing']);
    expect(found(script('MiraDock.snapshot()'), rules)).toEqual([]);
    expect(found(script('setTimeout(MiraDock.snapshot, 900)'), rules)).toEqual([]);
    expect(found(script('MiraDock.snapshot('), rules)).toEqual(['error script_syntax 2']);
  });

  it('warns of prices only in a Game that uses the store', () => {
    const shop = (code) =>
      page(`<p>Gems:\n$1.99\n</p><script>a = '4,99 €';\nb = ['$100', '$1']; ${code}</script>`);
    const rules = withMembers('store.purchase');
    expect(found(shop('MiraDock.store.purchase("gems")'), rules)).toEqual([
      'warning hardcoded_price 3',
      'warning hardcoded_price 4',
    ]);
    expect(found(shop(''), rules)).toEqual([]);
    expect(found(shop('MiraDock.store.purchase("gems")'))).toEqual(['error sdk_unknown_member 5']);
  });

  it('notes a Game that a phone cannot play', () => {
    const keys = 'addEventListener("keydown", move);';
    expect(found(script(keys))).toEqual(['info keyboard_only']);
    expect(found(script(`${keys} canvas.onpointerdown = move`))).toEqual([]);
    expect(found(script(`${keys} addEventListener(name, move)`))).toEqual([]);
  });
});
