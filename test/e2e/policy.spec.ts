import { WorkerModule } from '../../src/app/worker.module.js';
import { ToolRegistry } from '../../src/mcp/tools/tool-registry.js';
import { FakeStripe } from '../support/fake-stripe.js';
import { ACTORS, EXPECTED } from '../support/policy/expected.js';
import { createGameIn, STATES } from '../support/policy/states.js';
import { ABOUT_NO_GAME, SURFACES } from '../support/policy/surfaces.js';
import { useProduct } from '../support/product.js';
import { routesOf } from '../support/routes.js';
import { createAdmin, createMaker } from '../support/site.js';

const stripe = await FakeStripe.start();
const product = useProduct(
  {
    ...stripe.env,
    PUBLISH_REVIEW: 'true',
    LIMIT_ROOMS_PER_PLAYER: '100',
    LIMIT_HTML_WRITES_PER_HOUR: '100',
  },
  [WorkerModule],
);
const people = {};

beforeAll(async () => {
  // A reserved seat must last until the probe that takes it.
  product.clock.freeze();
  stripe.webhookUrl = `${product.url}/webhooks/stripe`;
  people.admin = await createAdmin(product);
  for (const name of ['stranger', 'member', 'buyer', 'editor'])
    people[name] = await createMaker(product, name);
});
afterAll(() => stripe.close());

test('every route and tool has a row in test/support/policy/surfaces.js', () => {
  const routes = routesOf(product.app).map(
    ({ method, path }) => `${method} ${path.replace(/(.)\/$/, '$1')}`,
  );
  const tools = product.app
    .get(ToolRegistry)
    .list('all')
    .map(({ name }) => name);
  const rows = [...SURFACES.map(([name]) => name), ...ABOUT_NO_GAME].filter(
    (name) => !name.startsWith('the '),
  );
  expect(new Set(rows)).toEqual(new Set([...routes, ...tools]));
});

test.each(Object.keys(STATES))(
  'each surface lets the right actors at a Game that is %s',
  async (state) => {
    const game = await createGameIn(state, product, stripe, people);
    const [actual, expected] = [[], []];
    for (const [name, rule, probe] of SURFACES) {
      const allowed = [];
      for (const actor of ACTORS) {
        const isAllowed = await probe(game.actors[actor], game).catch((cause) => {
          throw new Error(`${name} failed for the ${actor}: ${cause.message}`, { cause });
        });
        if (isAllowed) allowed.push(actor);
      }
      actual.push(`${name} (${rule}): ${allowed.join(' ')}`);
      expected.push(`${name} (${rule}): ${EXPECTED[rule][state] ?? ''}`);
    }
    expect(actual).toEqual(expected);
  },
);
