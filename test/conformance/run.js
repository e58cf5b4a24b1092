import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createDatabase } from '../support/databases.js';
import { registerClient } from '../support/oauth.js';
import { freePort } from '../support/ports.js';
import { command, RAISED_LIMITS, spawnNode, startRole } from '../support/processes.js';
import { startProxy } from '../support/proxy.js';
import { PASSWORD, signedInVisitor } from '../support/visitor.js';
import { SKIPPED } from './skipped.js';

const [LEGACY, MODERN] = ['2025-11-25', '2026-07-28'];
const SERVER_SCENARIOS = [
  ['server-initialize', LEGACY],
  ['ping', LEGACY],
  ['tools-list', LEGACY],
  ['dns-rebinding-protection', LEGACY],
  ['tools-list', MODERN],
  ['dns-rebinding-protection', MODERN],
  ['http-header-validation', MODERN],
  ['server-stateless', MODERN],
  // Only this path has resources.
  ['resources-list', LEGACY, '/mcp/all'],
  ['resources-list', MODERN, '/mcp/all'],
  ['sep-2164-resource-not-found', MODERN, '/mcp/all'],
  ['caching', MODERN, '/mcp/all'],
];

if (Number.parseInt(process.versions.node) < 22) {
  console.error(`The conformance suite needs Node 22 or later, and this is ${process.version}.`);
  process.exit(1);
}

const bin = (name) => fileURLToPath(new URL(`node_modules/.bin/${name}`, import.meta.url));
const totals = { passed: 0, skipped: 0, failed: 0 };

function record(outcome, line) {
  totals[outcome]++;
  if (outcome !== 'passed') console.log(`  ${outcome}: ${line}`);
}

/** `meanwhile` plays the person, if the scenario needs one. */
async function check(args, meanwhile = undefined) {
  const folder = await mkdtemp(join(tmpdir(), 'miradock-conformance-'));
  const run = spawnNode([bin('conformance'), ...args, '-o', folder], {});
  await meanwhile?.(run);
  const { stdout, stderr } = await run.exited;
  const checks = [];
  for (const name of await readdir(folder)) {
    checks.push(...JSON.parse(await readFile(join(folder, name, 'checks.json'), 'utf8')));
  }
  await rm(folder, { recursive: true });

  if (!checks.some(({ status }) => status === 'SUCCESS')) record('failed', stdout + stderr);
  for (const { id, status, errorMessage, description } of checks) {
    if (status === 'SUCCESS') record('passed', id);
    else if (id in SKIPPED) record('skipped', `${id}. ${SKIPPED[id]}`);
    else if (status !== 'INFO')
      record('failed', `${id} (${status}). ${errorMessage ?? description}`);
  }
}

/** Both scenarios in one run, since the second uses the metadata that the first fetched. */
async function checkAuthorization(url, revision) {
  console.log(`authorization-server-metadata-endpoint and authorization-code-grant, ${revision}`);
  const port = await freePort();
  const { body } = await registerClient(url, {
    redirect_uris: [`http://127.0.0.1:${port}/callback`],
  });
  const args = [
    '--url',
    url,
    '--client-id',
    body.client_id,
    '--resource',
    `${url}/mcp`,
    '-p',
    port,
  ];
  await check(['authorization', '--spec-version', revision, ...args], async (run) => {
    await run.printed('/oauth/authorize?');
    const person = await signedInVisitor(url, { username: 'ada' });
    const begun = await person.get(/\S+\/oauth\/authorize\?\S+/.exec(run.output.stdout)[0]);
    const consented = await person.post(begun.location, { answer: 'write' });
    await fetch((await person.get(consented.location)).location);
  });
}

async function checkSchemas(url) {
  console.log("The Inspector's strict schema check");
  const args = ['--cli', url, '--transport', 'http', '--method', 'tools/list', '--strict'];
  const env = { MCP_INSPECTOR_SECRET_STORE: 'memory', HOME: database.env.DATA_DIR };
  const { code, stdout, stderr } = await spawnNode([bin('mcp-inspector'), ...args], env).exited;
  console.log(stderr.trim());
  record(
    code === 0 && stdout.includes('publish_game') ? 'passed' : 'failed',
    `exit status ${code}`,
  );
}

const database = await createDatabase();
let server, proxy;
try {
  await command(['migrate'], database.env);
  await command(['user', 'create', 'ada', '--password', PASSWORD], database.env);
  const token = await command(['token', 'create', 'ada'], database.env);
  // The suite cannot send a header, so a proxy adds the token.
  proxy = await startProxy({ authorization: `Bearer ${token}` });
  server = await startRole('api', {
    ...database.env,
    ...RAISED_LIMITS,
    MCP_ALLOWED_ORIGINS: proxy.url,
  });
  proxy.targets.push(server.url);

  for (const [scenario, revision, path = '/mcp'] of SERVER_SCENARIOS) {
    console.log(`${scenario}, ${revision}, ${path}`);
    await check([
      'server',
      '--url',
      proxy.url + path,
      '--scenario',
      scenario,
      '--spec-version',
      revision,
    ]);
  }
  for (const revision of [LEGACY, MODERN]) await checkAuthorization(server.url, revision);
  await checkSchemas(`${proxy.url}/mcp/all`);
} finally {
  proxy?.close();
  await server?.stop();
  await database.drop();
}

console.log(`${totals.passed} passed, ${totals.skipped} skipped, ${totals.failed} failed`);
process.exitCode = totals.failed > 0 ? 1 : 0;
