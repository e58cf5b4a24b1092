import { rawRequest } from '../support/game-host.js';
import { countingRules, gameWithRules, seatIn } from '../support/matches.js';
import { board, openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { sit } from '../support/rooms.js';
import { createVisitor, signedInVisitor } from '../support/visitor.js';

const product = useProduct();
let creator, signedIn;

beforeAll(async () => {
  creator = await product.createCreator(undefined, { allTools: true });
  signedIn = await signedInVisitor(product.url, creator);
});

const embedOf = (playUrl) => playUrl.replace('/play/', '/embed/');
const guest = () => createVisitor(product.url);
const turnEmbedsOff = (gameId) => creator.call('set_game_sharing', { gameId, embed: false });
const loadFrame = (origin, path) => rawRequest(origin + path, { 'sec-fetch-dest': 'iframe' });

describe('an embed', () => {
  it("is a guest's play whatever cookie comes with it, and nothing of it passes to an account", async () => {
    const { gameId, playUrl } = await creator.publish();
    await creator.call('set_game_leaderboards', { gameId, boards: [board('best')] });
    const embed = await openPlay(signedIn, embedOf(playUrl));
    expect(embed.config).toMatchObject({ accountId: null, player: { isGuest: true } });
    await embed.start();
    expect(await embed.call('boards/submit', { boardId: 'best', score: 9 })).toMatchObject({
      recorded: false,
    });
    expect((await embed.attempt('like', { liked: true })).status).toBe(403);

    const own = await openPlay(signedIn, playUrl);
    await own.call('boards/adopt', { guestTicket: embed.config.ticket });
    expect((await own.call('boards/top', { boardId: 'best' })).entries).toEqual([]);
  });

  it("shows the owner neither their draft nor a staged version, and keeps a hidden Game's title", async () => {
    const draft = await creator.publish({ title: 'Secret plan', publish: false });
    const card = await signedIn.get(embedOf(draft.playUrl));
    const missing = await signedIn.get('/embed/no-such-game');
    expect([card.status, card.text.replace(draft.slug, 'no-such-game')]).toEqual([
      404,
      missing.text,
    ]);
    expect(card.headers.get('content-security-policy')).not.toContain('frame-ancestors');

    const { gameId, playUrl } = await creator.publish({ title: 'Live' });
    await creator.call('update_game', { gameId, title: 'Staged', stage: true });
    const { config } = await openPlay(signedIn, `${embedOf(playUrl)}?version=staged`);
    expect(config).toMatchObject({ title: 'Live', preview: null });

    await creator.call('set_game_access', { gameId, mode: 'members' });
    const closed = await signedIn.get(embedOf(playUrl));
    expect([closed.status, closed.text.includes('Live')]).toEqual([403, false]);
  });

  it('ends, with its frame and its room, when embeds are turned off. The play page goes on', async () => {
    const { gameId, playUrl, testUrl } = await creator.publish({
      title: 'Kept home',
      maxPlayers: 2,
    });
    const [embed, page] = [
      await openPlay(guest(), embedOf(playUrl)),
      await openPlay(guest(), playUrl),
    ];
    const { socket } = await sit(
      product.url,
      (await embed.call('rooms/enter', { how: 'create' })).seatKey,
    );
    const closed = new Promise((resolve) => socket.once('closed', resolve));
    await turnEmbedsOff(gameId);

    expect(await closed).toContain('other sites');
    socket.disconnect();
    for (const path of ['time', 'version']) {
      expect((await embed.attempt(path, { seconds: 1 })).status).toBe(403);
      expect((await page.attempt(path, { seconds: 1 })).status).toBe(200);
    }
    expect((await loadFrame(embed.config.gameOrigin, embed.config.documentPath)).status).toBe(403);
    expect((await guest().get(embedOf(playUrl))).text).toMatch(
      /Kept home.*only on MiraDock.*href="\/play\//,
    );
    expect((await guest().get(playUrl)).text).not.toContain('oembed');
    expect((await openPlay(guest(), embedOf(testUrl))).config.preview).toBe('test');
  });

  it("has a host and a folder that take no other play's pass", async () => {
    const { gameId, playUrl, testUrl } = await creator.publish({ publish: false });
    const { config: embed } = await openPlay(guest(), embedOf(testUrl));
    const { config: owners } = await openPlay(signedIn, playUrl);
    const passOf = ({ documentPath }) => new URL(documentPath, product.url).search;
    const statusOf = async (...address) => (await loadFrame(...address)).status;

    for (const origin of [embed.gameOrigin, product.url]) {
      expect(await statusOf(origin, embed.documentPath)).toBe(200);
      expect(await statusOf(origin, `/frame/${gameId}-embed/${passOf(owners)}`)).toBe(404);
    }
    expect(await statusOf(owners.gameOrigin, `/frame/${gameId}/${passOf(embed)}`)).toBe(404);
    const { headers } = await loadFrame(owners.gameOrigin, embed.documentPath);
    expect(headers['content-security-policy']).toContain("frame-ancestors 'self'");
  });

  it('follows a changed slug, with its params', async () => {
    const { gameId, slug } = await creator.publish();
    await creator.call('update_game', { gameId, slug: 'renamed' });
    for (const page of ['embed', 'play']) {
      const { location } = await guest().get(
        `/${page}/${slug}?p.test=a%26b&p.none=&room=ABCD&utm=1`,
      );
      expect(location).toBe(`/${page}/renamed?room=ABCD&p.test=a%26b&p.none=`);
    }
  });

  it('holds a seat in a match by its own secret, and not by a cookie', async () => {
    const { playUrl } = await creator.publish({
      html: gameWithRules(countingRules()),
      minPlayers: 2,
      maxPlayers: 2,
    });
    const visitor = guest();
    await seatIn(await openPlay(visitor, playUrl));
    const embed = await openPlay(visitor, embedOf(playUrl));
    const tab = 'a'.repeat(32);
    const { id } = await seatIn(embed, { tab });
    await seatIn(embed, { tab: 'short' });
    const mine = async (body) =>
      (await embed.call('matches/mine', body)).matches.map((match) => match.id);
    expect([await mine({ tab }), await mine({ tab: 'short' }), await mine({})]).toEqual([
      [id],
      [],
      [],
    ]);
  });

  it('may call from a sandbox, but only without a cookie', async () => {
    const { playUrl } = await creator.publish();
    const sandboxed = { origin: 'null', 'sec-fetch-site': 'cross-site' };
    const statusFor = async (visitor, url, headers) =>
      (await (await openPlay(visitor, url)).attempt('version', {}, headers)).status;
    expect(await statusFor(guest(), embedOf(playUrl), sandboxed)).toBe(200);
    expect(
      await statusFor(guest(), embedOf(playUrl), { ...sandboxed, origin: 'http://blog.localhost' }),
    ).toBe(403);
    expect(await statusFor(signedIn, playUrl, sandboxed)).toBe(403);
    const signedOut = Object.assign(guest(), { cookie: signedIn.cookie });
    const play = await openPlay(signedOut, playUrl);
    signedOut.cookie = '';
    expect((await play.attempt('version', {}, sandboxed)).status).toBe(401);
    expect((await play.attempt('time', { seconds: 0 }, sandboxed)).status).toBe(401);
  });
});

describe('oEmbed', () => {
  const ask = (query) =>
    fetch(`${product.url}/oembed?${new URLSearchParams(query)}`, {
      headers: { accept: 'text/html' },
    });

  it('is found from the play page, keeps text as text, and fits the limits', async () => {
    const title = '"><script>alert(1)</script>';
    const { playUrl } = await creator.publish({ title, orientation: 'landscape' });
    const [, address] = /json\+oembed" href="([^"]*)"/.exec((await guest().get(playUrl)).text);
    const response = await fetch(address.replaceAll('&amp;', '&'));
    const answer = await response.json();
    expect(response.headers.get('access-control-allow-origin')).toBe('*');
    expect(answer).toMatchObject({ version: '1.0', type: 'rich', title, width: 800, height: 500 });
    expect(answer.html).toMatch(/^<iframe( [a-z]+="[^"<]*")+><\/iframe>$/);

    const url = `${playUrl}/?p.level=2&test=secret`;
    const small = await (await ask({ url, maxwidth: '600', maxheight: '250' })).json();
    expect(small).toMatchObject({ width: 400, height: 250 });
    expect(small.html).toContain(`src="${embedOf(playUrl)}?p.level=2"`);
    expect(await (await ask({ url, maxwidth: '', maxheight: '0' })).json()).toMatchObject({
      width: 800,
    });
  });

  it("refuses with the protocol's statuses", async () => {
    const [open, closed, draft] = [
      await creator.publish(),
      await creator.publish(),
      await creator.publish({ publish: false }),
    ];
    await turnEmbedsOff(closed.gameId);
    const queries = [
      [{ url: open.playUrl, format: 'xml' }, 501],
      [{ url: closed.playUrl }, 401],
      [{ url: draft.playUrl }, 404],
      [{ url: `https://other.example/play/${open.slug}` }, 404],
      [{ url: 'no URL' }, 404],
      [{ url: open.playUrl, maxwidth: 'wide' }, 422],
      [{}, 422],
    ];
    for (const [query, status] of queries)
      expect([query, (await ask(query)).status]).toEqual([query, status]);
  });
});
