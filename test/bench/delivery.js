import assert from 'node:assert/strict';
import { randomBytes, randomUUID } from 'node:crypto';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Pool } from 'undici';

import { atOnce } from '../support/counting.js';
import { rawRequest } from '../support/game-host.js';
import { gameHtml } from '../support/games.js';
import { openPlay } from '../support/players.js';
import { freePort } from '../support/ports.js';
import { RAISED_LIMITS, spawnNode } from '../support/processes.js';

import { publishFiles } from '../support/uploads.js';
import { createVisitor } from '../support/visitor.js';
import { until } from '../support/waiting.js';
import { interleaved } from './measure.js';
import { withSite } from './site.js';

const BROWSER = { 'accept-encoding': 'gzip, deflate, br' };

/** The play page, its first call and the Game's page, as a guest's browser asks for them. */
async function openAsGuest(url, playUrl, address = '10.0.0.1') {
  const play = await openPlay(createVisitor(url), playUrl);
  await play.call('start', { guestId: randomUUID() }, { 'x-forwarded-for': address });
  const { gameOrigin, documentPath } = play.config;
  return { gameOrigin, pageUrl: gameOrigin + documentPath };
}

/** Where each file is served in the end, after any redirect. */
async function urlsOf({ gameOrigin, pageUrl }, paths) {
  const root = gameOrigin + /<base href="([^"]+)"/.exec((await rawRequest(pageUrl)).text)[1];
  return Promise.all(
    paths.map(async (path) => {
      const { location } = (await rawRequest(root + path, {}, 'HEAD')).headers;
      return location ? gameOrigin + location : root + path;
    }),
  );
}

/** Answers a second over 32 connections. Autocannon decodes each body, and would be the slowest part. */
async function rateOf(address, bytes) {
  const { host, port, pathname: path } = new URL(address);
  const pool = new Pool(`http://127.0.0.1:${port}`, { connections: 32 });
  const request = { path, method: 'GET', headers: { ...BROWSER, host } };
  const ask = () =>
    new Promise((resolve, reject) => {
      let received = 0;
      pool.dispatch(request, {
        onConnect() {},
        onHeaders() {},
        onData: ({ length }) => void (received += length),
        onComplete: () => resolve(received),
        onError: reject,
      });
    });
  let answers = 0;
  const start = performance.now();
  await atOnce(32, async () => {
    for (; performance.now() - start < 3000; answers++) assert.equal(await ask(), bytes);
  });
  const seconds = (performance.now() - start) / 1000;
  await pool.close();
  return answers / seconds;
}

async function withStaticServer(bench) {
  const [FOLDER, PORT] = [await mkdtemp(join(tmpdir(), 'miradock-bench-')), `${await freePort()}`];
  const server = spawnNode([fileURLToPath(new URL('static-server.js', import.meta.url))], {
    FOLDER,
    PORT,
  });
  try {
    await server.printed('Listening');
    return await bench(FOLDER, `http://127.0.0.1:${PORT}`);
  } finally {
    await server.stop();
    await rm(FOLDER, { recursive: true });
  }
}

export const benchHotFiles = () =>
  withSite(['api', 'worker'], (site) =>
    withStaticServer(async (folder, staticUrl) => {
      const code = await readFile('node_modules/axe-core/axe.js');
      const files = {
        'small.txt': code.subarray(0, 20_000),
        'engine.txt': code,
        'music.ogg': randomBytes(2_000_000),
      };
      const { playUrl } = await publishFiles(await site.signUp('agent'), {
        'index.html': gameHtml(),
        ...files,
      });
      await until(
        async () =>
          (await site.sql(`SELECT FROM blobs WHERE compression = 'pending'`)).length === 0,
      );
      const names = Object.keys(files);
      const urls = await urlsOf(await openAsGuest(site.url, playUrl), names);
      const sizes = [];
      for (const [index, name] of names.entries()) {
        const { headers, body } = await rawRequest(urls[index], BROWSER);
        sizes.push(body.length);
        await writeFile(join(folder, name + (headers['content-encoding'] ? '.br' : '')), body);
      }
      // From here on, a read of any stored byte would fail.
      await site.sql('ALTER TABLE blob_chunks RENAME TO hidden_chunks');
      const rows = [];
      for (const [index, file] of names.entries()) {
        const measures = [urls[index], `${staticUrl}/${file}`].map(
          (url) => () => rateOf(url, sizes[index]),
        );
        const [ours, baseline] = await interleaved(measures, { rounds: 3 });
        const name = `A hot ${file} of ${Math.round(files[file].length / 1000)} KB, against @fastify/static`;
        rows.push({
          name,
          ours,
          baseline,
          unit: 'req/s',
          target: 'at least 0.8x',
          met: ours >= 0.8 * baseline,
        });
      }
      return rows;
    }),
  );

const DEFAULT_LIMITS = Object.fromEntries(Object.keys(RAISED_LIMITS).map((name) => [name, '']));

/** Nothing is cached when the crowd arrives. Each guest has an address of their own. */
export const benchCrowd = () =>
  withSite(
    ['api', 'worker'],
    async (site) => {
      const agent = await site.signUp('agent');
      const noise = (bytes) => randomBytes(bytes * 0.75).toString('base64');
      const parts = Array.from({ length: 10 }, (_, at) => [`${at}.ogg`, randomBytes(200_000)]);
      const games = [
        [
          'one page',
          [],
          await agent.call('publish_game', {
            title: 'One',
            html: gameHtml(noise(2_000_000)),
            publish: true,
          }),
        ],
        [
          'ten files',
          parts.map(([path]) => path),
          await publishFiles(agent, { 'index.html': gameHtml(), ...Object.fromEntries(parts) }),
        ],
      ];
      const rows = [];
      for (const [kind, paths, { playUrl }] of games) {
        const failures = await atOnce(300, async (guest) => {
          try {
            const opened = await openAsGuest(
              site.url,
              playUrl,
              `10.0.${guest >> 8}.${guest & 255}`,
            );
            for (const url of paths.length > 0 ? await urlsOf(opened, paths) : [opened.pageUrl])
              assert.equal((await rawRequest(url, BROWSER)).status, 200);
            return [];
          } catch (error) {
            return [error.message];
          }
        });
        const errors = failures.flat();
        if (errors.length > 0) console.error(new Set(errors));
        const name = `Errors among 300 guests who open a 2 MB Game of ${kind} at once`;
        rows.push({
          name,
          ours: errors.length,
          baseline: 300,
          unit: 'guests',
          target: 'none fails',
          met: errors.length === 0,
        });
      }
      return rows;
    },
    { ...DEFAULT_LIMITS, TRUST_PROXY: 'true' },
  );
