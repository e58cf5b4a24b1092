import fc from 'fast-check';
import { freeNumber, patched, rosterOf } from './seating.js';

const seats = fc
  .uniqueArray(
    fc.record({
      number: fc.integer({ min: 1, max: 6 }),
      presence: fc.constantFrom('reserved', 'away', 'connected'),
    }),
    { selector: ({ number }) => number },
  )
  .map((list) =>
    list.map(({ number, presence }) => ({
      id: `seat ${number}`,
      number,
      epoch: Number(presence !== 'reserved'),
      serverId: presence === 'connected' ? 'server' : null,
      visitor: {},
    })),
  );

test('the host is a player, is connected if anybody is, and is never replaced without cause', () => {
  fc.assert(
    fc.property(seats, fc.integer({ min: 1, max: 6 }), (taken, number) => {
      const earlier = `seat ${number}`;
      const { players, hostId } = rosterOf({ hostId: earlier }, taken);
      const host = players.find(({ id }) => id === hostId);
      expect(host === undefined).toBe(players.length === 0);
      expect(host?.isConnected ?? false).toBe(players.some(({ isConnected }) => isConnected));
      if (taken.find(({ id }) => id === earlier)?.serverId) expect(hostId).toBe(earlier);
      expect(rosterOf({ hostId }, taken).hostId).toBe(hostId);
    }),
    { seed: 7 },
  );
});

test('a new seat takes the lowest free number', () => {
  fc.assert(
    fc.property(seats, (taken) => {
      const free = [1, 2, 3, 4, 5, 6, 7].find(
        (number) => !taken.some((seat) => seat.number === number),
      );
      expect(freeNumber(taken)).toBe(free);
    }),
    { seed: 7 },
  );
});

test('patches give the same state one by one as all at once', () => {
  const patch = fc.array(
    fc.tuple(fc.constantFrom('a', 'b', '__proto__'), fc.constantFrom('1', '2', null)),
  );
  fc.assert(
    fc.property(fc.array(patch), (patches) => {
      expect(patches.reduce(patched, []).sort()).toEqual(patched([], patches.flat()).sort());
    }),
    { seed: 7 },
  );
});
