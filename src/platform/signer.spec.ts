import fc from 'fast-check';
import { Signer } from './signer.js';

const signerAt = (time, APP_SECRET = 'one') =>
  new Signer({ APP_SECRET }, { now: () => new Date(time) });
const LINK = { name: 'link' };
const token = signerAt(0).sign(LINK, { id: 'é' }, new Date(1000));

test('claims come back until they expire, for the same purpose and secret only', () => {
  expect(signerAt(999).verify(LINK, token)).toEqual({ id: 'é' });
  expect(signerAt(1000).verify(LINK, token)).toBeNull();
  expect(signerAt(0).verify({ name: 'other' }, token)).toBeNull();
  expect(signerAt(0, 'two').verify(LINK, token)).toBeNull();
});

test('any edit spoils a token', () => {
  fc.assert(
    fc.property(
      fc.nat(token.length),
      fc.nat(2),
      fc.string({ unit: 'binary', maxLength: 2 }),
      (at, cut, added) => {
        const edited = token.slice(0, at) + added + token.slice(at + cut);
        fc.pre(edited !== token);
        expect(signerAt(0).verify(LINK, edited)).toBeNull();
      },
    ),
    { seed: 20264, numRuns: 500 },
  );
});
