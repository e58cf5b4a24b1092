import { PHONE, probeGame, usePlayers } from '../support/browser.js';

const site = usePlayers();

test.each([
  ['a phone', PHONE],
  ['a desktop', {}],
])(
  'on %s, a teammate is invited and releases, and a player finds the remix’s original',
  async (_name, device) => {
    const mate = await site.product.createCreator();
    const saying = (text) => probeGame(`<script>show('${text}')</script>`);
    const { gameId, slug, playUrl } = await site.publish(saying('first'), { title: 'Moon Hop' });
    const signedIn = async (account, next) => {
      const tab = await site.newPlayer({ device });
      await tab.page.goto(`${site.url}/login?next=${next}`);
      await tab.enterPassword(account);
      return tab;
    };
    const press = (page, name) => page.getByRole('button', { name }).click();

    const { page: owner } = await signedIn(site.owner, `/app/games/${gameId}/sharing`);
    await press(owner, 'Turn remixes on');
    await owner.getByText('Remixes are on').waitFor();
    await owner.getByLabel('Username').fill(`@${mate.username} `);
    await press(owner, 'Invite');
    await owner.getByText('has yet to accept').waitFor();

    const tab = await signedIn(mate, '/app');
    await press(tab.page, 'Accept');
    await tab.page.getByText('You are now an editor').waitFor();
    expect(await tab.page.getByRole('link', { name: /^(Sharing|Members)$/ }).count()).toBe(0);
    await mate.call('update_game', { gameId, html: saying('second'), stage: true });
    await tab.page.reload();
    await press(tab.page, 'Publish staged');
    await tab.page.getByText('is now the live one').waitFor();
    await owner.getByRole('link', { name: 'Versions' }).click();
    await owner.getByText(`@${mate.username}, on the site`).waitFor();

    const remix = await mate.call('remix_game', { slug, title: 'Mars Hop' });
    await tab.goto(remix.playUrl);
    await tab.shows('second');
    if (device === PHONE) await press(tab.page, 'About');
    await tab.page.getByRole('link', { name: 'Moon Hop' }).click();
    await tab.page.waitForURL(playUrl);
  },
);
