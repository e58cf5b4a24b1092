import { noObservations } from './driver/messages.js';
import { warningsOf } from './warnings.js';

test.each([
  [2, ['tested_alone']],
  [1, []],
])('players who never ask for a room, in a Game for %i, get %j', (minPlayers, codes) => {
  const task = { others: [{}], setup: { minPlayers } } as never;
  expect(warningsOf(noObservations(), task).map(({ code }) => code)).toEqual(codes);
});
