import type { RulesPlace } from '../../../rules/rules-block.js';
import type { ValidationContext } from '../context.js';
import { quote } from '../findings.js';
import type { Source, SourceLocation } from '../source.js';
import { attribute } from './scan-markup.js';
import type { Element, Markup } from './scan-markup.js';

const TYPE = 'miradock/rules';

const typeOf = (script: Element) => attribute(script, 'type')?.value.trim().toLowerCase() ?? '';
const lengthOf = (text: string) => text.replaceAll('\r\n', '\n').length;

/** After `<!--<script>`, the first `</script>` does not end a script. So go by the length of its text. */
function endOf({ end: start, text }: Element, html: string): number {
  const wanted = lengthOf(text);
  const closings = /<\/script/gi;
  closings.lastIndex = start + wanted;
  for (let found; (found = closings.exec(html));)
    if (lengthOf(html.slice(start, found.index)) >= wanted) return found.index;
  return html.length;
}

function problemWith(script: Element, isFirst: boolean, isMainPage: boolean): string | false {
  if (typeOf(script) !== TYPE)
    return `The type ${quote(typeOf(script))} is unknown. Write type="${TYPE}".`;
  if (!isMainPage) return "Rules belong in the Game's main page.";
  if (!script.isHtml) return 'Move the rules out of the <svg>.';
  if (attribute(script, 'src'))
    return 'Rules cannot come from a file. Put their code in the block.';
  return !isFirst && 'A Game has one block of rules. Join the two.';
}

/** Where text has a block that is no element, as in a comment. A mere mention of the tag is none. */
function hiddenBlockIn(text: string): number | undefined {
  const blocks = /<script\s[^<>]{0,200}miradock\/rules[^]*?(?:<\/script|$)/gi;
  for (const found of text.matchAll(blocks))
    if (/\bexport\s+default\b/.test(found[0])) return found.index;
  return undefined;
}

/** Only one block is kept from browsers, so any other that looks like rules is an error. */
export function findRules(
  file: Source,
  markup: Markup,
  { findings, rules, files }: ValidationContext,
): RulesPlace | undefined {
  const scripts = markup.elements.filter(
    (element) =>
      element.name === 'script' &&
      /miradock.*rule|rule.*miradock/.test(typeOf(element).slice(0, 50)),
  );
  const refuse = (problem: string, location: Omit<SourceLocation, 'mayNotRun'>) =>
    findings.add('rules_invalid', `${problem} Here, players could read them.`, {
      ...location,
      mayNotRun: false,
    });
  let place: RulesPlace | undefined;
  let rest = file.text;
  let isRefused = false;
  for (const [index, script] of scripts.entries()) {
    const problem = problemWith(script, index === 0, file.start.file === undefined);
    const { line } = file.at(script.end);
    if (problem) {
      refuse(problem, file.at(script.end));
      isRefused = true;
      continue;
    }
    const start = Buffer.byteLength(file.text.slice(0, script.end));
    const end = endOf(script, file.text);
    const bytes = Buffer.byteLength(file.text.slice(script.end, end));
    rest = rest.slice(0, script.end) + ' '.repeat(end - script.end) + rest.slice(end);
    place = { start, end: start + bytes, line };
    if (bytes <= rules.maxRulesBytes) continue;
    const message = `The rules take ${bytes} bytes, and the limit is ${rules.maxRulesBytes}. Keep only what must be secret or enforced in them.`;
    findings.add('rules_invalid', message, file.at(script.end));
  }
  const hidden = isRefused ? undefined : hiddenBlockIn(rest);
  if (hidden !== undefined)
    refuse('Delete these rules, or move them out of the comment or text.', file.at(hidden));
  for (const path of place ? files.copiesOfPage : [])
    refuse('Leave out this copy of the page, which has the rules.', { file: path, line: 1 });
  return place;
}
