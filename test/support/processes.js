import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { freePort } from './ports.js';

// Optimizing the embedded database's WebAssembly does not pay in so short a life.
const MAIN = ['--liftoff-only', fileURLToPath(new URL('../../dist/src/main.js', import.meta.url))];

/** High enough that a test of something else never meets a limit. */
export const RAISED_LIMITS = Object.fromEntries(
  [
    'LIMIT_CREDENTIAL_PER_MINUTE',
    'LIMIT_ACCOUNT_PER_MINUTE',
    'LIMIT_INVALID_CREDENTIAL_PER_MINUTE',
    'LIMIT_SIGN_INS_PER_MINUTE',
    'LIMIT_SIGN_INS_PER_USERNAME_PER_MINUTE',
    'LIMIT_SIGN_INS_PER_ADDRESS_PER_MINUTE',
    'LIMIT_SIGN_UPS_PER_HOUR',
    'LIMIT_PASSWORD_FORMS_PER_MINUTE',
    'LIMIT_HTML_WRITES_PER_HOUR',
    'LIMIT_HTML_WRITES_PER_DAY',
    'LIMIT_PLAYER_REQUESTS_PER_MINUTE',
    'LIMIT_PLAYS_PER_MINUTE',
    'LIMIT_OBSERVATIONS_PER_MINUTE',
    'LIMIT_ADDRESS_OBSERVATIONS_PER_MINUTE',
    'LIMIT_SCORES_PER_MINUTE',
    'LIMIT_MOVES_PER_MINUTE',
    'LIMIT_MATCH_ENTRIES_PER_HOUR',
    'LIMIT_LARGE_SAVE_READS_PER_MINUTE',
    'LIMIT_REPORTS_PER_HOUR',
    'LIMIT_SNAPSHOTS_PER_HOUR',
    'LIMIT_IMAGE_UPLOADS_PER_HOUR',
    'LIMIT_UPLOADS_PER_HOUR',
    'LIMIT_ISSUES_PER_HOUR',
    'LIMIT_OAUTH_REQUESTS_PER_MINUTE',
    'LIMIT_OAUTH_CLIENTS_PER_HOUR',
    'LIMIT_SANDBOXES_PER_HOUR',
    'LIMIT_SANDBOX_WRITES_PER_MINUTE',
    'LIMIT_CLAIM_CODES_PER_HOUR',
    'LIMIT_MAILS_PER_HOUR',
    'LIMIT_SEARCHES_PER_MINUTE',
    'LIMIT_ROOM_JOINS_PER_MINUTE',
    'LIMIT_ROOMS_PER_ADDRESS',
    'LIMIT_PLAYTESTS_PER_HOUR',
    'LIMIT_CHECKOUTS_PER_HOUR',
    'LIMIT_EARNINGS_REQUESTS_PER_MINUTE',
  ].map((name) => [name, '100000000']),
);

/** Else, where there is Chromium, each published Game would get a cover behind the test's back. */
export const NO_PLAYTESTS = { PLAYTEST_CONCURRENCY: '0' };

/** Starts a Node script that sees only `env`, so the developer's own settings cannot leak in. */
export function spawnNode(args, env) {
  const { PATH, NODE_COMPILE_CACHE } = process.env;
  const child = spawn(process.execPath, args, { env: { PATH, NODE_COMPILE_CACHE, ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (chunk) => (output.stdout += chunk));
  child.stderr.on('data', (chunk) => (output.stderr += chunk));
  const exited = once(child, 'close').then(([code, signal]) => ({
    code: code ?? signal,
    ...output,
  }));
  return {
    pid: child.pid,
    output,
    exited,
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
    printed: (text) =>
      new Promise((resolve, reject) => {
        const check = () => output.stdout.includes(text) && resolve();
        child.stdout.on('data', check);
        exited.then(() =>
          reject(new Error(`Exited before printing "${text}":\n${output.stdout}${output.stderr}`)),
        );
        check();
      }),
  };
}

/** Runs the built `miradock` command to its end. */
export const runCommand = (args, env) => spawnNode([...MAIN, ...args], env).exited;

/** Like `runCommand`, for a step that must work. Gives its standard output. */
export async function command(args, env) {
  const { code, stdout, stderr } = await runCommand(args, env);
  if (code !== 0) throw new Error(`miradock ${args.join(' ')} failed:\n${stdout}${stderr}`);
  return stdout.trim();
}

/** Starts `serve`, `api` or `worker` as a process, and waits until it is ready. */
export async function startRole(role, env, flags = []) {
  const port = env.PORT ?? String(await freePort());
  const running = spawnNode([...MAIN, role, ...flags], { ...NO_PLAYTESTS, ...env, PORT: port });
  await running.printed(role === 'worker' ? 'Waiting for jobs' : 'Listening at');
  return { ...running, port, url: `http://127.0.0.1:${port}` };
}

/** Stops these processes while `work` runs. Their connections stay open, and say nothing. */
export async function whilePaused(pids, work) {
  const signal = (name) => {
    for (const pid of pids) {
      try {
        process.kill(pid, name);
      } catch {
        // It has exited.
      }
    }
  };
  signal('SIGSTOP');
  try {
    return await work();
  } finally {
    signal('SIGCONT');
  }
}

export async function residentMegabytes(pid, when = 'now') {
  const status = await readFile(`/proc/${pid}/status`, 'utf8');
  return ((when === 'peak' ? /VmHWM:\s+(\d+)/ : /VmRSS:\s+(\d+)/).exec(status)[1] * 1024) / 1e6;
}
