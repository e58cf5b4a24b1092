import fc from 'fast-check';
import { lettersOf, userCodeFrom } from './user-codes.js';

test('a code is eight consonants, and reads the same however it is typed', () => {
  const widen = (text) =>
    text.replace(/[A-Z]/g, (c) => String.fromCharCode(c.charCodeAt(0) + 0xfee0));
  fc.assert(
    fc.property(
      fc.uint8Array({ minLength: 8, maxLength: 32 }),
      fc.constantFrom('', ' ', '–', '\u00a0'),
      (bytes, dash) => {
        const code = userCodeFrom(Buffer.from(bytes));
        expect(code).toMatch(/^[^\WAEIOUY\d]{4}-[^\WAEIOUY\d]{4}$/);
        for (const typed of [` ${code.toLowerCase().replace('-', dash)}\n`, `\`${widen(code)}\``]) {
          expect(lettersOf(typed)).toBe(code.replace('-', ''));
        }
      },
    ),
    { seed: 8 },
  );
});
