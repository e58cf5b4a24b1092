import { attribute, type Element } from '../markup/scan-markup.js';

/** `data` is anything that a browser leaves alone: JSON, shaders, Twine passages, templates. */
export type ScriptKind = 'classic' | 'module' | 'importmap' | 'mistyped' | 'data';

const JAVASCRIPT_TYPE =
  /^(?:(?:text|application)\/(?:x-)?(?:java|ecma)script|text\/(?:javascript1\.[0-5]|jscript|livescript))$/;
const MEANT_TO_RUN = /^(?:(?:text|application)\/javascript\s*;|(?:javascript|js|text\/js)$)/;

/** Follows the HTML standard's "prepare the script element". */
export function scriptKind(script: Element): ScriptKind {
  const language = attribute(script, 'language')?.value;
  const declared = attribute(script, 'type')?.value ?? (language ? `text/${language}` : '');
  const type = declared.trim().toLowerCase();

  if (type === 'module' || type === 'importmap') return type;
  if (declared === '' || JAVASCRIPT_TYPE.test(type)) {
    return attribute(script, 'nomodule') ? 'data' : 'classic';
  }
  return MEANT_TO_RUN.test(type) ? 'mistyped' : 'data';
}
