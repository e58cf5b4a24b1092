import type { ESTree } from 'meriyah';
import type { FindingCode } from '../codes.js';
import { quote } from '../findings.js';
import {
  checkLateCodeLoad,
  checkLateMediaLoad,
  checkRequest,
  isOwnFile,
} from '../loads/check-load.js';
import { destinationOf } from '../loads/url-policy.js';
import type { ValidationContext } from '../context.js';
import { type Call, type CodeIndex, locationOf } from './code-index.js';
import { globalPath, knownUrl } from './resolve.js';
import { type Scoped, staticKey } from './scope.js';

type CallCheck = (call: Call, context: ValidationContext, api: string) => void;

const firstUrl = ({ node, scope }: Call) => knownUrl(node.arguments[0], scope);

const always =
  (code: FindingCode, problem: string): CallCheck =>
  (call, { findings }, api) =>
    findings.add(code, `${api} ${problem}`, locationOf(call));

const request: CallCheck = (call, context, api) => {
  checkRequest(api, firstUrl(call), locationOf(call), context);
};

const worker: CallCheck = (call, context) => {
  const url = firstUrl(call);
  if (url === undefined) return;
  const { kind } = destinationOf(url, context.rules);
  if (kind === 'inline') return;
  if (kind === 'sibling' && !context.files.isOneFile) {
    checkLateCodeLoad(url, locationOf(call), context);
    return;
  }
  const message = `A worker cannot start from ${quote(url)}. Put its code in a Blob, and pass URL.createObjectURL(blob).`;
  context.findings.add(
    kind === 'sibling' ? 'sibling_file' : 'worker_url',
    message,
    locationOf(call, call.scope.script.start.file !== undefined),
  );
};

const importScripts: CallCheck = (call, context) => {
  for (const argument of call.node.arguments) {
    const url = knownUrl(argument, call.scope);
    if (url) checkLateCodeLoad(url, locationOf(call), context);
  }
};

const audio: CallCheck = (call, context) => {
  const url = firstUrl(call);
  if (url) checkLateMediaLoad(url, locationOf(call), context);
};

const navigation: CallCheck = (call, context) => {
  checkNavigation(firstUrl(call), call, context);
};

const socket = always('network_call', 'is blocked: a Game cannot open connections. Remove it.');
const noStorage = always(
  'storage_unavailable',
  'throws in the sandbox. Keep saves in localStorage or IndexedDB, which work.',
);

/** A script this long is an engine, which has code for the microphone whether it is used or not. */
const ENGINE_LENGTH = 200_000;

const noPermission: CallCheck = (call, { findings }, api) => {
  if (call.scope.script.text.length > ENGINE_LENGTH) return;
  const message = `${api} is refused in the sandbox. Keep the Game playable without it.`;
  findings.add('permission_blocked', message, locationOf(call));
};

const NEEDS_PERMISSION = [
  'navigator.mediaDevices.getUserMedia',
  'navigator.mediaDevices.getDisplayMedia',
  'navigator.geolocation.getCurrentPosition',
  'navigator.geolocation.watchPosition',
  'navigator.clipboard.read',
  'navigator.clipboard.readText',
  'navigator.requestMIDIAccess',
  'Notification.requestPermission',
  'showDirectoryPicker',
  'showOpenFilePicker',
  'showSaveFilePicker',
];

const CALL_CHECKS = new Map<string, CallCheck>(
  Object.entries({
    fetch: request,
    EventSource: request,
    'navigator.sendBeacon': request,
    XMLHttpRequest: request,
    WebSocket: socket,
    WebTransport: socket,
    Worker: worker,
    SharedWorker: worker,
    importScripts,
    Audio: audio,
    'caches.open': noStorage,
    'navigator.share': always(
      'permission_blocked',
      'is refused in the sandbox. Call MiraDock.share({ text }) instead.',
    ),
    ...Object.fromEntries(NEEDS_PERMISSION.map((api) => [api, noPermission])),
    'navigator.serviceWorker.register': always(
      'storage_unavailable',
      'cannot work, as a Game can have no service worker. Remove it.',
    ),
    open: always('popup_blocked', 'cannot open a window from the sandbox. Show it in the page.'),
    'location.assign': navigation,
    'location.replace': navigation,
  }),
);

const LOCATION = /^(?:(?:document|top|parent)\.)?location(?:\.href)?$/;

function checkNavigation(url: string | undefined, use: Scoped, context: ValidationContext): void {
  if (url?.startsWith('#') && !context.files.isOneFile && !context.rules.hasOwnOrigin) {
    const message = `Going to ${quote(url)} this way restarts a Game with files on this server. Set location.hash instead.`;
    context.findings.add('own_origin_needed', message, locationOf(use));
  }
  // A URL computed at run time is usually the page's own, and reloading is allowed.
  if (!url || /^(?:[#?]|javascript:)/i.test(url) || isOwnFile(url, context)) return;
  const message = `Going to ${quote(url)} is blocked, as a Game cannot leave its page. Switch screens with a script.`;
  context.findings.add('navigation_blocked', message, locationOf(use));
}

/** `src` is a common name, so only a value that looks like a file counts, and only as a warning. */
function checkSource(url: string | undefined, use: Scoped, context: ValidationContext): void {
  if (!url || !/^(?:https?:)?\/\/|^[^\s:]{1,500}(?:\.[a-z]\w{1,3}|\/[^\s/]*…)$/i.test(url)) return;
  if (/\.m?js(?:$|\?)/.test(url)) checkLateCodeLoad(url, locationOf(use, true), context);
  else checkLateMediaLoad(url, locationOf(use), context);
}

export const propertyName = (node: ESTree.Node): string | undefined =>
  node.type === 'MemberExpression' ? staticKey(node.property, node.computed) : undefined;

/** Reports what the Game asks of the browser that the sandbox will refuse. */
export function checkBrowserApis(index: CodeIndex, context: ValidationContext): void {
  for (const call of index.calls) {
    const callee = call.node.callee as ESTree.Node;
    const { api } = call;
    if (api) CALL_CHECKS.get(api)?.(call, context, api === 'open' ? 'window.open' : api);

    const method = propertyName(callee);
    if (method !== 'setAttribute' && method !== 'open') continue;
    const [name, url] = call.node.arguments.slice(0, 2).map((one) => knownUrl(one, call.scope));
    if (method === 'setAttribute' && name === 'src') checkSource(url, call, context);
    // In a Game of one file, the constructor has a finding already.
    if (method === 'open' && name?.toUpperCase() === 'GET' && !context.files.isOneFile)
      checkRequest('XMLHttpRequest', url, locationOf(call), context);
  }

  for (const assignment of index.assignments) {
    const { node, scope } = assignment;
    if (node.operator !== '=') continue;
    const name = node.left.type === 'Identifier' ? node.left.name : propertyName(node.left);
    if (name === 'src' && node.left.type === 'MemberExpression') {
      checkSource(knownUrl(node.right, scope), assignment, context);
    } else if (name === 'href' || name === 'location') {
      if (!LOCATION.test(globalPath(node.left, scope) ?? '')) continue;
      checkNavigation(knownUrl(node.right, scope), assignment, context);
    }
  }
}
