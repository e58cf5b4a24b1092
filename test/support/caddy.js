import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent } from 'undici';
import { createCertificate } from './certificates.js';
import { freePort } from './ports.js';
import { until } from './waiting.js';

const ONLY_THIS_SITE = `{
  admin off
  skip_install_trust
  auto_https disable_redirects
}
`;

/**
 * Caddy with the Caddyfile that Compose uses, on loopback and with a certificate made here.
 * Its `fetch` trusts that certificate and no other.
 */
export async function startCaddy(apiPort) {
  const folder = await mkdtemp(join(tmpdir(), 'miradock-caddy-'));
  const { cert, key } = await createCertificate();
  const site = (await readFile(new URL('../../docker/Caddyfile', import.meta.url), 'utf8'))
    .replace('{$DOMAIN} {', '$&\n  bind 127.0.0.1\n  tls cert.pem key.pem')
    // Debian's Caddy is older than this option, and the API's address here is IPv4 anyway.
    .replace('versions ipv4', '');
  const files = { Caddyfile: ONLY_THIS_SITE + site, 'cert.pem': cert, 'key.pem': key };
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);

  const DOMAIN = `localhost:${await freePort()}`;
  const env = { PATH: process.env.PATH, HOME: folder, DOMAIN, API_HOST: '127.0.0.1' };
  const child = spawn('caddy', ['run'], { cwd: folder, env: { ...env, API_PORT: apiPort } });
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  await once(child, 'spawn').catch(() => {
    throw new Error('This test needs Caddy on the PATH. On Debian: apt-get install caddy');
  });
  const exited = once(child, 'close');
  await until(() => {
    if (child.exitCode !== null) throw new Error(`Caddy did not start:\n${log}`);
    return log.includes('serving initial configuration');
  });

  const dispatcher = new Agent({ connect: { ca: cert } });
  return {
    url: `https://${DOMAIN}`,
    fetch: (url, init) => fetch(url, { ...init, dispatcher }),
    async close() {
      await dispatcher.destroy();
      child.kill();
      await exited;
      await rm(folder, { recursive: true });
    },
  };
}
