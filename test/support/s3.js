import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { S3 } from '@aws-sdk/client-s3';
import { freePort } from './ports.js';
import { until } from './waiting.js';

export const withRealS3 = Boolean(process.env.TEST_S3);

/** SeaweedFS on loopback, with one bucket and keys that it checks. `env` points the product at it. */
export async function startS3() {
  const folder = await mkdtemp(join(tmpdir(), 'miradock-s3-'));
  const [accessKey, secretKey, Bucket] = ['tests', randomBytes(16).toString('hex'), 'games'];
  const identities = [
    { name: 'tests', credentials: [{ accessKey, secretKey }], actions: ['Admin'] },
  ];
  await writeFile(join(folder, 's3.json'), JSON.stringify({ identities }));
  const options = {
    dir: folder,
    ip: '127.0.0.1',
    'ip.bind': '127.0.0.1',
    'master.telemetry': false,
    'master.volumeSizeLimitMB': 1000,
    'volume.max': 20,
    'volume.preStopSeconds': 0,
    'filer.localSocket': 'filer.sock',
    s3: true,
    's3.config': 's3.json',
    's3.localSocket': 's3.sock',
    's3.port.iceberg': 0,
  };
  for (const part of ['master', 'volume', 'filer', 's3'])
    for (const port of ['port', 'port.grpc']) options[`${part}.${port}`] = await freePort();
  const flags = Object.entries(options).map(([name, value]) => `-${name}=${value}`);
  const server = spawn('weed', ['server', ...flags], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, TMPDIR: folder },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  server.stderr.on('data', (chunk) => (log = (log + chunk).slice(-4000)));
  await once(server, 'spawn').catch((cause) => {
    throw new Error("TEST_S3 needs SeaweedFS's weed on the PATH. conda-forge has it.", { cause });
  });
  const exited = once(server, 'exit');

  const endpoint = `http://127.0.0.1:${options['s3.port']}`;
  const credentials = { accessKeyId: accessKey, secretAccessKey: secretKey };
  const client = new S3({ endpoint, credentials, region: 'us-east-1', forcePathStyle: true });
  async function stop() {
    client.destroy();
    server.kill('SIGKILL');
    await exited;
    await rm(folder, { recursive: true });
  }
  await until(() => {
    if (server.exitCode !== null) throw new Error(`SeaweedFS did not start:\n${log}`);
    return client.createBucket({ Bucket }).catch(() => false);
  }).catch(async (error) => {
    await stop();
    throw error;
  });
  return {
    env: {
      S3_BUCKET: Bucket,
      S3_ENDPOINT: endpoint,
      S3_ACCESS_KEY_ID: accessKey,
      S3_SECRET_ACCESS_KEY: secretKey,
    },
    objectCount: async () => (await client.listObjectsV2({ Bucket })).KeyCount,
    stop,
  };
}
