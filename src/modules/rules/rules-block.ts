import type { Declarations } from './rules-protocol.js';

/** Where the text of a page's rules is, in bytes of its UTF-8. */
export interface RulesPlace {
  start: number;
  end: number;
  line: number;
}

/** What is stored with a version that has rules. */
export type RulesBlock = RulesPlace & Declarations;

const withPlainBreaks = (page: Buffer, { start, end }: RulesPlace) =>
  page.toString('utf8', start, end).replace(/\r\n?/g, '\n');

/** It begins with empty lines, so that its line numbers are those of the page. */
export const rulesIn = (page: Buffer, place: RulesPlace): string =>
  '\n'.repeat(place.line - 1) + withPlainBreaks(page, place);

/** The page as browsers get it. Only the line breaks of its rules stay. */
export function withoutRules(page: Buffer, place: RulesPlace | null | undefined): Buffer {
  if (!place) return page;
  const breaks = Buffer.from(withPlainBreaks(page, place).replace(/[^\n]+/g, ''));
  return Buffer.concat([page.subarray(0, place.start), breaks, page.subarray(place.end)]);
}
