import fc from 'fast-check';
import { BoundedLog } from './bounded-log.js';
import { CallLog } from './call-log.js';

test('a log stays within its size, keeps its ends and its first errors, and counts all else', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(40), { minLength: 1, maxLength: 200, size: 'max' }), (lines) => {
      const log = new BoundedLog({ first: 2, last: 3, important: 4 });
      const isError = (line) => line % 10 === 0;
      for (const line of lines) log.add({ line }, isError(line));
      const kept = log.entries.map(({ line }) => line);
      expect(kept.length).toBeLessThanOrEqual(9);
      const errors = [...new Set(lines.filter(isError))].slice(0, 4);
      expect(kept).toEqual(expect.arrayContaining([lines[0], lines.at(-1), ...errors]));
      expect(log.entries.reduce((sum, { count }) => sum + count, log.dropped)).toBe(lines.length);
    }),
    { seed: 16 },
  );
});

test("SDK calls keep their order, and a room's traffic is merged between them", () => {
  const log = new CallLog({ first: 9, last: 9, important: 9 });
  for (const call of [
    'start',
    'start',
    'room.send 1',
    'room.setState 1',
    'room.send 2',
    'stop',
    'start',
  ]) {
    const [method, args = ''] = call.split(' ');
    log.record({ method, args });
  }
  expect(log.entries.map(({ method, args, count }) => `${count} ${method}${args}`)).toEqual([
    '2 start',
    '2 room.send2',
    '1 room.setState1',
    '1 stop',
    '1 start',
  ]);
});

test('refusals that a correct Game gets do not push out a real failure', () => {
  const log = new CallLog({ first: 1, last: 1, important: 2 });
  const refuse = (from) => {
    for (let cell = from; cell < from + 5; cell++)
      log.record({ method: 'match.move', args: `${cell}`, error: 'move_refused: Taken' });
  };
  refuse(0);
  log.record({ method: 'leaderboards.submit', args: '', error: 'not_found: No such board' });
  refuse(5);
  expect(log.entries.map(({ method }) => method)).toContain('leaderboards.submit');
});
