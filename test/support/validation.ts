import { isCode } from '../../src/modules/game-sdk/validation/siblings.js';
import { validateGame } from '../../src/modules/game-sdk/validation/validate-game.js';

export const RULES = {
  maxBytes: 2 * 1024 * 1024,
  maxRulesBytes: 512 * 1024,
  maxDepth: 512,
  cdnHosts: ['unpkg.com', 'cdn.jsdelivr.net', 'cdn.tailwindcss.com', 'fonts.googleapis.com'],
  servedOverHttps: true,
  hasOwnOrigin: true,
  sdkMembers: ['version', 'ready', 'on', 'storage.get', 'storage.set'],
};

/** A page with no findings of its own. The body starts on line 2. */
export const page = (body) =>
  `<!doctype html><meta name="viewport" content="width=device-width">\n${body}`;

export const script = (code, type = '') => page(`<script type="${type}">${code}</script>`);

export const check = (html, rules = {}) => validateGame(html, { ...RULES, ...rules }).report;

/** Each finding as `severity code line`. */
export function found(html, rules = {}) {
  const { errors, warnings, info } = check(html, rules);
  return Object.entries({ error: errors, warning: warnings, info }).flatMap(([severity, list]) =>
    list.map(({ code, line }) => `${severity} ${code} ${line ?? ''}`.trim()),
  );
}

/** Validates `{ path: text }`, in which `index.html` is the page. It counts as an upload by default. */
export function checkFiles({ 'index.html': html, ...others }, { isUpload = true, ...rules } = {}) {
  const files = Object.entries(others).map(([path, text]) => ({
    path,
    ...(isCode(path) && { bytes: Buffer.from(text) }),
  }));
  const siblings = { pagePath: 'index.html', isUpload, files };
  return validateGame(html, { ...RULES, ...rules }, siblings).report;
}

/** Each error and warning as `severity code file:line`. */
export function foundInFiles(files, options = {}) {
  const { errors, warnings } = checkFiles(files, options);
  return Object.entries({ error: errors, warning: warnings }).flatMap(([severity, list]) =>
    list.map(({ code, file, line }) => `${severity} ${code} ${file}:${line}`),
  );
}
