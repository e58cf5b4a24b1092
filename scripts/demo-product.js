import 'reflect-metadata';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const MAIN = fileURLToPath(new URL('../dist/src/main.js', import.meta.url));

/** Runs the built `miradock serve`, with this process's environment and output. */
export async function startServer() {
  if (!existsSync(MAIN)) throw new Error('The product is not built. Run `npm run build` first.');
  const { loadSettings } = await import('../dist/src/platform/config/load-settings.js');
  const { PUBLIC_URL, DATA_DIR, LOG_LEVEL } = loadSettings(process.env);
  // Only the server's own word shows that it, and not some other program, has the port.
  const env = { ...process.env, LOG_LEVEL: LOG_LEVEL === 'debug' ? 'debug' : 'info' };
  const child = spawn(process.execPath, [MAIN, 'serve'], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'close').then(([code]) => code ?? 1);
  const listening = new Promise((resolve) => {
    createInterface(child.stdout).on('line', (line) => {
      console.log(line);
      if (line.includes('Listening at')) resolve(true);
    });
  });
  const server = {
    url: PUBLIC_URL,
    dataDir: DATA_DIR,
    exited,
    wasInterrupted: false,
    async ready() {
      const isListening = await Promise.race([listening, exited.then(() => false)]);
      if (!isListening) throw new Error('The server did not start.');
    },
    stop() {
      child.kill('SIGINT');
      return exited;
    },
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      server.wasInterrupted = true;
      server.stop();
    });
  }
  return server;
}

async function miradock(...args) {
  const { stdout } = await promisify(execFile)(process.execPath, [MAIN, ...args]);
  return stdout.trim();
}

/** Gives the new account's password, or nothing if the account was there already. */
export async function createAccountIfMissing(username) {
  try {
    return /^Password: (.+)$/m.exec(await miradock('user', 'create', username))[1];
  } catch (error) {
    if (!error.stderr?.includes('is taken')) throw error;
  }
}

export const createToken = (username) => miradock('token', 'create', username);
