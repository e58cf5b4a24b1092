import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { freePort } from './ports.js';
import { until } from './waiting.js';

// Playwright cannot drive Debian's Firefox and WebKit, so these go through W3C WebDriver.
const BROWSERS = {
  Firefox: {
    command: (port) => ['geckodriver', '--port', port, '--websocket-port', '0'],
    capabilities: { 'moz:firefoxOptions': { args: ['-headless'] } },
  },
  WebKit: {
    command: (port) => ['xvfb-run', '-a', 'WebKitWebDriver', `--port=${port}`],
    capabilities: {},
  },
};

export const OTHER_BROWSERS = Object.keys(BROWSERS);

/** One window of a fresh profile. */
export async function launchBrowser(name) {
  const port = `${await freePort()}`;
  const [program, ...args] = BROWSERS[name].command(port);
  // In a group of its own, so that the browser and the display end with it.
  const driver = spawn(program, args, { detached: true, stdio: 'ignore' });
  await once(driver, 'spawn');
  const exited = once(driver, 'exit');
  const stop = () => process.kill(-driver.pid) && exited;

  let base = `http://127.0.0.1:${port}`;
  async function send(path, body, method = body ? 'POST' : 'GET') {
    const response = await fetch(base + path, {
      method,
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${name}: ${value.error}: ${value.message}`);
    return value;
  }
  try {
    await until(() => send('/status').catch(() => false));
    const { sessionId } = await send('/session', {
      capabilities: { alwaysMatch: BROWSERS[name].capabilities },
    });
    base += `/session/${sessionId}`;
  } catch (error) {
    await stop();
    throw error;
  }

  async function evaluate(code, ...values) {
    const script = `return (${code})(...arguments)`;
    return send('/execute/sync', { script, args: values });
  }

  async function enterGame() {
    await send('/frame', { id: null });
    await send('/frame', {
      id: await send('/element', { using: 'css selector', value: 'iframe' }),
    });
  }

  const inGame = (code) => enterGame().then(() => evaluate(code));

  return {
    goto: (url) => send('/url', { url }),
    /** Runs a function in the page that `goto` has just opened. */
    evaluate,
    /** It finds the frame each time, because WebKit forgets it when the page changes its URL. */
    inGame,

    forgetCookies: () => send('/cookie', undefined, 'DELETE'),
    /** Waits until the Game's `<output>` holds exactly this text. */
    async shows(text) {
      let seen;
      const read = () => inGame(`() => document.querySelector('output').textContent`);
      await until(async () => (seen = await read().catch(String)) === text, 40).catch(() => {
        throw new Error(`The Game shows "${seen}", not "${text}".`);
      });
    },
    close: () => send('', undefined, 'DELETE').finally(stop),
  };
}
