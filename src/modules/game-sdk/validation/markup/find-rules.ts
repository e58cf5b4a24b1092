import type { RulesPlace } from '../../../rules/rules-block.js';
import type { ValidationContext } from '../context.js';
import { quote } from '../findings.js';
import type { Source } from '../source.js';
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

/** Only one block is kept from browsers, so any other that looks like rules is an error. */
export function findRules(
  file: Source,
  markup: Markup,
  { findings, rules }: ValidationContext,
): RulesPlace | undefined {
  const scripts = markup.elements.filter(
    (element) =>
      element.name === 'script' &&
      /miradock.*rule|rule.*miradock/.test(typeOf(element).slice(0, 50)),
  );
  let place: RulesPlace | undefined;
  for (const [index, script] of scripts.entries()) {
    const problem = problemWith(script, index === 0, file.start.file === undefined);
    const { line } = file.at(script.end);
    if (problem) {
      findings.add('rules_invalid', `${problem} Here, players could read them.`, {
        file: file.start.file,
        line,
        mayNotRun: false,
      });
      continue;
    }
    const start = Buffer.byteLength(file.text.slice(0, script.end));
    const bytes = Buffer.byteLength(file.text.slice(script.end, endOf(script, file.text)));
    place = { start, end: start + bytes, line };
    if (bytes <= rules.maxRulesBytes) continue;
    const message = `The rules take ${bytes} bytes, and the limit is ${rules.maxRulesBytes}. Keep only what must be secret or enforced in them.`;
    findings.add('rules_invalid', message, file.at(script.end));
  }
  return place;
}
