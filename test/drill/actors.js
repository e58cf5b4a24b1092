import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { gameHtml } from '../support/games.js';
import { countingRules, gameWithRules, startMatch } from '../support/matches.js';
import { asUpload, colourAt, plain } from '../support/pictures.js';
import { board, openPlay } from '../support/players.js';
import { earningsIn, GEM, onboard, openShop } from '../support/shops.js';
import { signUp } from '../support/sign-up.js';
import { createVisitor } from '../support/visitor.js';

// Each actor's `step` makes writes and remembers those that were acknowledged. It throws when a
// request fails. `check` looks for them all once the faults are over.

const COLOURS = ['red', 'lime', 'blue', 'yellow'];
const release = (number) => ({ title: `Release ${number}`, html: gameHtml(`Release ${number}`) });
const newAccount = ({ url }) => signUp(url, `p-${randomUUID().slice(0, 8)}`);

async function publisher(cluster) {
  const { call } = await newAccount(cluster);
  const acknowledged = new Map();
  return {
    async step() {
      const { gameId } = await call('publish_game', { ...release(1), publish: true });
      acknowledged.set(gameId, 1);
      await call('update_game', { gameId, ...release(2) });
      acknowledged.set(gameId, 2);
      await call('update_game', { gameId, ...release(3), stage: true });
      await call('publish_staged', { gameId });
      acknowledged.set(gameId, 3);
    },
    async check() {
      const unseen = new Set(acknowledged.keys());
      // Games whose answers were lost are listed too, and must be just as whole.
      for (let page = 1; page;) {
        const { games, nextPage } = await call('list_games', { page });
        for (const { gameId, title } of games) {
          const number = Number(title.split(' ')[1]);
          assert.ok(number >= (acknowledged.get(gameId) ?? 1), 'An update was lost');
          const { text } = await call('get_game_source', { gameId });
          assert.equal(text, release(number).html, 'A Game is half written');
          unseen.delete(gameId);
        }
        page = nextPage;
      }
      assert.equal(unseen.size, 0, 'A Game was lost');
      return `${acknowledged.size} Games`;
    },
  };
}

async function painter(cluster) {
  const { call } = await newAccount(cluster);
  const pictures = await Promise.all(
    COLOURS.map((colour) => plain(colour, 2400, 1350).png().toBuffer()),
  );
  const acknowledged = new Map();
  return {
    async step(turn) {
      const { gameId } = await call('publish_game', release(1));
      const acknowledge = () => acknowledged.set(gameId, COLOURS[turn % 4]);
      await call('set_game_image', { gameId, ...asUpload(pictures[turn % 4]) }).catch((error) => {
        if (error.message.includes('The image is queued')) acknowledge();
        throw error;
      });
      acknowledge();
    },
    async check() {
      for (const [gameId, colour] of acknowledged)
        assert.equal(await colourAt((await call('get_game', { gameId })).imageUrl), colour);
      return `${acknowledged.size} images`;
    },
  };
}

async function player(cluster) {
  const { call, visitor } = await newAccount(cluster);
  const { gameId, playUrl } = await call('publish_game', { ...release(1), publish: true });
  await call('set_game_leaderboards', { gameId, boards: [board('best')] });
  const play = await openPlay(visitor, playUrl);
  const saved = [];
  return {
    async step(turn) {
      // Looked for at each turn, since a later score would hide a lost one.
      const { best } = await play.call('boards/submit', { boardId: 'best', score: -1 });
      if (best < this.best) this.lostScore = this.best;
      await play.call('boards/submit', { boardId: 'best', score: turn });
      this.best = turn;
      await play.call('saves/write', { changes: [[`slot ${turn}`, 'kept', turn + 1]] });
      saved.push(`slot ${turn}`);
      assert.equal((await visitor.get('/')).status, 200);
    },
    async check() {
      const { entries } = await call('get_game_leaderboard', { gameId, boardId: 'best' });
      assert.ok(entries[0].score >= this.best && !this.lostScore, 'A score was lost');
      const keys = new Set((await play.call('saves/load')).entries.map(([key]) => key));
      assert.deepEqual(
        saved.filter((key) => !keys.has(key)),
        [],
        'A save was lost',
      );
      return `${saved.length} scores and saves`;
    },
  };
}

async function buyer(cluster, onFailure) {
  const { url, stripe, sql } = cluster;
  const [seller, customer] = [await newAccount(cluster), await newAccount(cluster)];
  const [{ id }] = await sql(`SELECT id FROM accounts WHERE username = '${seller.username}'`);
  const webhooks = { url: `${url}/webhooks/stripe` };
  stripe.webhookUrl = webhooks.url;
  await onboard(url, stripe, { ...seller, id });
  stripe.webhookUrl = undefined;
  const { gameId, playUrl } = await seller.call('publish_game', { ...release(1), publish: true });
  await seller.call('set_game_skus', { gameId, skus: [GEM] });
  await seller.call('set_game_monetization', { gameId, donations: false, shop: true });
  const shop = await openShop(stripe, customer.visitor, playUrl);
  let [paid, spent] = [0, 0];

  /** Twice at once, and again after each failure, as Stripe and a careful Game may. */
  const insist = (request) =>
    Promise.all(
      [0, 1].map(async () => {
        while (!(await request().then(() => true, onFailure))) await sleep(200);
      }),
    );

  return {
    async step(turn) {
      const event = await stripe.pay(await shop.order(GEM));
      paid++;
      await insist(async () => assert.equal(await stripe.deliver(event, webhooks), 200));
      if (turn % 2) return;
      await insist(() => shop.spend(`key ${turn}`));
      spent++;
    },
    async check() {
      assert.equal((await shop.holds()).gem ?? 0, paid - spent, 'A gem was lost, or granted twice');
      const { sales } = earningsIn((await seller.visitor.get('/app/earnings')).text);
      assert.equal(sales, paid * GEM.priceCents);
      return `${paid} purchases and ${spent} spends`;
    },
  };
}

/** Each move is sent until it is answered, as the page does. The state lists every move that counted. */
async function mover(cluster, onFailure) {
  const { call, visitor } = await newAccount(cluster);
  const note = 'note(state, turn) { (state.turns ??= []).push(turn); state.next = 3 - state.next }';
  const html = gameWithRules(countingRules('view: ({ turns }) => turns', note));
  const game = { title: 'Match', html, maxPlayers: 2, publish: true };
  const { playUrl } = await call('publish_game', game);
  const visitors = [visitor, createVisitor(cluster.url)];
  const seats = await startMatch(await Promise.all(visitors.map((one) => openPlay(one, playUrl))));
  const acknowledged = [];
  return {
    async step(turn) {
      const seat = seats[acknowledged.length % 2];
      const request = seat.request('note', turn);
      const send = () => seat.play.call('matches/move', request).then(() => true, onFailure);
      while (!(await send())) await sleep(200);
      seat.ownMoves++;
      acknowledged.push(turn);
      // A match has a limit of moves.
      await sleep(300);
    },
    async check() {
      assert.deepEqual(
        (await seats[0].open()).view,
        acknowledged,
        'A move was lost, or made twice',
      );
      return `${acknowledged.length} moves`;
    },
  };
}

export const ACTORS = [publisher, publisher, painter, painter, player, buyer, mover];
