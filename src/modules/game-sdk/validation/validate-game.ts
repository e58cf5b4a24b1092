import type { RulesPlace } from '../../rules/rules-block.js';
import { isPage, isScript, isStylesheet } from '../files/file-types.js';
import { Findings } from './findings.js';
import { GameFiles } from './game-files.js';
import { addHints, checkPrices } from './hints.js';
import { checkCss, mayLoad } from './loads/check-css.js';
import { findRules } from './markup/find-rules.js';
import { checkDocument, checkIsHtml } from './markup/check-document.js';
import { checkElement } from './markup/check-elements.js';
import { scanMarkup } from './markup/scan-markup.js';
import type { Markup } from './markup/scan-markup.js';
import type { ValidationReport } from './report.js';
import type { ValidationContext } from './context.js';
import type { ValidationRules } from './rules.js';
import { cleanEncoding, removableBytes, removeHostileTags } from './sanitize.js';
import { checkBrowserApis } from './scripts/check-browser-apis.js';
import { checkLoaders } from './scripts/check-loaders.js';
import { checkOrigin } from './scripts/check-origin.js';
import { checkOuterWindows } from './scripts/check-outer-windows.js';
import { checkSdk } from './scripts/check-sdk.js';
import { readLooseScript, readScripts } from './scripts/read-scripts.js';
import type { GameCode } from './scripts/read-scripts.js';
import { NO_SIBLINGS } from './siblings.js';
import type { Source } from './source.js';

export interface Validation {
  report: ValidationReport;
  /** Empty when the file exceeds the size or depth limit. */
  sanitized: string;
  rulesPlace?: RulesPlace;
}

function checkSize(html: string, { rules, findings }: ValidationContext): boolean {
  const bytes = Buffer.byteLength(html);
  if (bytes <= rules.maxBytes) return true;
  findings.add(
    'too_large',
    `The Game is ${bytes} bytes of UTF-8, ${bytes - rules.maxBytes} over the limit of ${rules.maxBytes}. Move its images, sounds and libraries into files of their own, and upload the Game as a zip.`,
  );
  return false;
}

function checkDepth(
  file: Source,
  { tooDeepAt }: Markup,
  { rules, findings }: ValidationContext,
): boolean {
  if (tooDeepAt === undefined) return true;
  findings.add(
    'too_deep',
    `Elements are nested more than ${rules.maxDepth} deep. Look for a tag that is opened repeatedly and never closed.`,
    file.at(tooDeepAt),
  );
  return false;
}

function checkPage(file: Source, markup: Markup, context: ValidationContext) {
  for (const element of markup.elements) checkElement(element, file, context);
  return checkCode(readScripts(file, markup, context), context);
}

function checkCode(code: GameCode, context: ValidationContext) {
  checkBrowserApis(code.index, context);
  checkOrigin(code.index, context);
  checkOuterWindows(code.index, context);
  checkLoaders(code.index, context);
  return { code, sdkUses: checkSdk(code.index, context) };
}

/** The Game starts without these files, so whatever is wrong in them is only a warning. */
function checkOtherFiles(context: ValidationContext): void {
  const { files, findings, rules } = context;
  const within = ({ start }: Source) => ({ ...context, base: start.file ?? context.base });
  for (const page of files.takeRest(isPage)) {
    const markup = scanMarkup(page.text, rules.maxDepth);
    checkPage(page, markup, within(page));
    findRules(page, markup, context);
  }
  for (const script of files.takeRest(isScript))
    checkCode(readLooseScript(script, context), within(script));
  for (const css of files.takeRest(isStylesheet)) if (mayLoad(css.text)) checkCss(css, context);
  for (const file of files.unchecked) {
    const message =
      'Some of this file was too large to check. Playtest the Game to see that it runs.';
    findings.add('not_checked', message, { file, line: 1, mayNotRun: true });
  }
}

function checkGame(file: Source, markup: Markup, context: ValidationContext) {
  checkDocument(file, markup, context);
  const game = { file, markup, ...checkPage(file, markup, context) };
  checkPrices(game, context);
  addHints(game, context);
  checkOtherFiles(context);
  const rulesPlace = findRules(file, markup, context);
  if (!rulesPlace && [...game.sdkUses].some((path) => path.startsWith('matches.'))) {
    const message =
      'MiraDock.matches needs a <script type="miradock/rules"> in the page. get_guide has the topic rules.';
    context.findings.add('rules_missing', message);
  }
  return rulesPlace;
}

/** Sanitizes a page, and reports on it and its files. Pure and synchronous, with no time limit. */
export function validateGame(
  input: string,
  rules: ValidationRules,
  siblings = NO_SIBLINGS,
): Validation {
  const files = new GameFiles(input, siblings);
  const findings = new Findings(files.isOneFile ? undefined : siblings.pagePath);
  const context = { rules, findings, files, base: siblings.pagePath };
  const finish = (sanitized: string) => ({ report: context.findings.report(), sanitized });

  const html = cleanEncoding(input, context);
  const excess = Buffer.byteLength(html) - rules.maxBytes;
  const cannotFit = excess > 0 && excess > removableBytes(html);
  if (cannotFit && !checkSize(html, context)) return finish('');

  const { file, markup } = removeHostileTags(html, context);
  if (!checkDepth(file, markup, context) || !checkSize(file.text, context)) return finish('');

  const rulesPlace = checkIsHtml(file, markup, context)
    ? checkGame(file, markup, context)
    : undefined;
  return { ...finish(file.text), rulesPlace };
}
