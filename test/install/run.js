// Installs the package outside the checkout, from a tarball or with --git from a git URL, and uses it.
// Each --node names a Node to run it on.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { freePort } from '../support/ports.js';
import { until } from '../support/waiting.js';
import { publishAndPlay } from './publish-and-play.js';

const options = { git: { type: 'boolean' }, node: { type: 'string', multiple: true } };
const { git, node: nodes = [process.execPath] } = parseArgs({ options }).values;
const folder = await mkdtemp(join(tmpdir(), 'miradock-install-'));
const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: 'pipe' });

function pack() {
  const output = npm('.', 'pack', '--ignore-scripts', '--pack-destination', folder);
  return join(folder, output.trim().split('\n').at(-1));
}

let server;

async function useOn(node) {
  const PORT = await freePort();
  const PATH = dirname(node) + delimiter + process.env.PATH;
  server = spawn(join(folder, 'node_modules/.bin/miradock'), ['serve'], {
    cwd: await mkdtemp(join(folder, 'site-')),
    env: { PATH, PORT, PLAYTEST_CONCURRENCY: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  let printed = '';
  server.stdout.on('data', (text) => (printed += text));
  const [token] = await until(() => /miradock_mcp_\w+/.exec(printed));
  await publishAndPlay(`http://127.0.0.1:${PORT}`, token);

  server.kill();
  assert.deepEqual(await once(server, 'exit'), [0, null]);
  const version = execFileSync(node, ['--version'], { encoding: 'utf8' }).trim();
  console.log(
    `Installed from ${git ? 'a git URL' : 'a tarball'}, it published and played a Game on Node ${version}.`,
  );
}

try {
  const source = git ? `git+${pathToFileURL('.').href}` : pack();
  npm(folder, 'init', '--yes');
  // Not --prefer-offline: a cached list of versions can be older than a package that needs a new one.
  npm(folder, 'install', '--no-audit', '--no-fund', source);

  // `overrides` has no effect on an installed package, so this depends on the bundle.
  const installed = createRequire(join(folder, 'node_modules/miradock/package.json'));
  const ofNest = createRequire(installed.resolve('@nestjs/platform-fastify'));
  assert.equal(
    ofNest('fastify/package.json').version,
    installed('./package.json').dependencies.fastify,
  );

  for (const node of nodes) await useOn(node);
} finally {
  server?.kill('SIGKILL');
  await rm(folder, { recursive: true, maxRetries: 3 });
}
