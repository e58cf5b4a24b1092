import fc from 'fast-check';
import { localPath } from './local-path.js';

test('a path on this site is kept', () => {
  expect(localPath('/play/a-b?version=staged')).toBe('/play/a-b?version=staged');
});

test('whatever comes in, the result stays on this site and fits a header', () => {
  const unit = fc.constantFrom(
    '/',
    '//',
    '\\',
    '.',
    '..',
    '\t',
    '\r\n',
    'x.example',
    '@',
    '%2f',
    '?',
    'é',
    ':',
  );
  fc.assert(
    fc.property(fc.string({ unit }), (rest) => {
      const path = localPath(`/${rest}`) ?? '/';
      expect(new URL(path, 'https://site.example').origin).toBe('https://site.example');
      expect(path).toMatch(/^[!-~]+$/);
    }),
    { seed: 20266, numRuns: 2000 },
  );
});
