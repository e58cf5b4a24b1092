import fc from 'fast-check';
import { SourceText } from './source-text.js';

const file = fc.string({
  unit: fc.constantFrom('a', 'b', '\n', '\r\n', '🎲', '\0'),
  minLength: 1,
  maxLength: 60,
});

test('following `next` gives the whole file once, in well-formed pieces that fit', () => {
  fc.assert(
    fc.property(file, fc.integer({ min: 2, max: 20 }), (text, most) => {
      const pieces = [];
      for (let next = { line: 1, column: 1 }; next;) {
        const piece = new SourceText(text).read(next, undefined, most);
        expect([
          piece.text.length > 0,
          piece.text.length <= most,
          piece.text.isWellFormed(),
        ]).toEqual([true, true, true]);
        pieces.push(piece.text);
        next = piece.next;
      }
      expect(pieces.join('')).toBe(text);
    }),
    { seed: 8, numRuns: 300 },
  );
});

test('a search counts every match, and each position reads as what was sought', () => {
  fc.assert(
    fc.property(file, fc.constantFrom('ab', '🎲', 'b\r\na'), (text, wanted) => {
      const source = new SourceText(text);
      const { matches, matchCount } = source.search(wanted, 1);
      expect(matchCount).toBe(text.split(wanted).length - 1);
      for (const match of matches) {
        expect([source.read(match).text.startsWith(wanted), match.text.includes(wanted)]).toEqual([
          true,
          true,
        ]);
      }
    }),
    { seed: 8, numRuns: 300 },
  );
});

test('plain line breaks find those of a file saved on Windows', () => {
  expect(new SourceText('a\r\nb\r\nc').search('b\nc', 1).matches).toMatchObject([{ line: 2 }]);
});
