import fc from 'fast-check';
import { applyEdits } from './apply-edits.js';

const edit = (html, oldText, newText, replaceAll = false) =>
  applyEdits(html, [{ oldText, newText, replaceAll }], 1000);

test('an edit changes its own text and nothing else, whatever the new text holds', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '$', '&', '1', "'", '\\', '\n', '🎲') });
  fc.assert(
    fc.property(text, text, text, (before, after, newText) => {
      expect(edit(`${before}<old>${after}`, '<old>', newText)).toBe(before + newText + after);
    }),
    { seed: 8 },
  );
});

test('plain line breaks match a file saved on Windows, and keep its line ends', () => {
  expect(edit('a\r\nb\r\nc', 'a\nb', 'x\ny')).toBe('x\r\ny\r\nc');
});

test.each([
  ['abc', 'x', false, 'not in the file'],
  ['a\nb\na', 'a', false, 'lines 1 and 3'],
  ['aaa', 'aa', false, 'more than once'],
  ['a'.repeat(600), 'a', true, 'longer than 1000'],
])('in %j, replacing %j is refused', (html, oldText, replaceAll, message) => {
  expect(() => edit(html, oldText, 'xx', replaceAll)).toThrow(message);
});
