import { sectionTwelve } from '../support/games.js';
import { CLIENT_GENERATIONS, connectAgent } from '../support/mcp-clients.js';
import { useProduct } from '../support/product.js';

const product = useProduct();

test.each(CLIENT_GENERATIONS)(
  'the %s client follows the instructions to a live Game',
  async (generation) => {
    const { token } = await product.createAccount();
    const { client, call, refused } = await connectAgent(product.url, token, generation);
    for (const { name } of (await client.listTools()).tools.slice(0, 4)) {
      expect(client.getInstructions()).toContain(name);
    }

    const html = sectionTwelve(await call('get_game_sdk_spec'));
    expect(await call('validate_game', { html })).toMatchObject({
      ok: true,
      errors: [],
      warnings: [],
    });
    const { gameId, status } = await call('publish_game', { title: 'First Game', html });
    expect(status).toBe('draft');
    await call('update_game', { gameId, publish: true });
    await call('update_game', { gameId, title: 'Second Thoughts', stage: true });
    expect(await call('get_game', { gameId })).toMatchObject({
      title: 'First Game',
      status: 'published',
    });
    await call('publish_staged', { gameId });
    expect(await call('get_game', { gameId })).toMatchObject({
      title: 'Second Thoughts',
      staged: null,
    });
    expect(await refused('discard_staged', { gameId })).toMatchObject({ code: 'not_found' });
  },
);
