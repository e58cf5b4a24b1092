import { chromium } from 'playwright-core';
import type {
  DriverMessage,
  DriverOptions,
  GameRequest,
  GameResponse,
  WorkerMessage,
} from './messages.js';
import { play } from './play.js';

const { executablePath, cdnHosts, heapMib } = JSON.parse(process.argv[2] ?? '') as DriverOptions;
const sendToWorker = (message: DriverMessage) => void process.send?.(message);

// Requests are intercepted in intercept-requests.ts. These flags block traffic that interception
// does not see, such as WebRTC.
const resolvable = cdnHosts.map((host) => `, EXCLUDE ${host.replace(/:\d+$/, '')}`).join('');
const args = [
  `--host-resolver-rules=MAP * ~NOTFOUND${resolvable}`,
  '--no-proxy-server',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  `--js-flags=--max-old-space-size=${heapMib}`,
  // One process for the page and its frame, so that one debugger sees both. The page holds no secret.
  '--disable-site-isolation-trials',
  '--enable-unsafe-swiftshader',
];

async function launch(isSandboxed: boolean) {
  const browser = await chromium.launch({ executablePath, args, chromiumSandbox: isSandboxed });
  sendToWorker({ type: 'launched', isSandboxed });
  return browser;
}

// Chromium's sandbox does not start for root, nor in most containers.
const launching =
  process.getuid?.() === 0 ? launch(false) : launch(true).catch(() => launch(false));
const reportFault = (error: unknown) => {
  sendToWorker({ type: 'ended', ending: { cause: 'fault', message: (error as Error).message } });
};

launching.catch(reportFault);

const waiting = new Map<number, (response: GameResponse) => void>();
let lastId = 0;
const askWorker = (request: GameRequest) =>
  new Promise<GameResponse>((resolve) => {
    waiting.set(++lastId, resolve);
    sendToWorker({ type: 'request', id: lastId, request });
  });

process.on('message', (message: WorkerMessage) => {
  if (message.type === 'response') {
    waiting.get(message.id)?.(message.response);
    waiting.delete(message.id);
    return;
  }
  waiting.clear();
  launching
    .then((browser) => play(browser, message, { cdnHosts, askWorker }, sendToWorker))
    .catch(reportFault);
});
process.on('disconnect', () => process.exit());
