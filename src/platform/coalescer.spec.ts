import fc from 'fast-check';
import { Coalescer } from './coalescer.js';

test('every caller gets a run that began after its call, and a place of its own in it', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.scheduler(),
      fc.array(fc.constantFrom('a', 'b'), { minLength: 1 }),
      async (scheduler, keys) => {
        const coalescer = new Coalescer();
        const busy = new Set();
        const runs = [];
        let time = 0;
        const calls = keys.map(async (key) => {
          await scheduler.schedule(Promise.resolve());
          const calledAt = time++;
          const { result, place } = await coalescer.join(key, async (callers) => {
            expect(busy.has(key)).toBe(false);
            busy.add(key);
            const run = { key, callers, beganAt: time++, places: [] };
            runs.push(run);
            await scheduler.schedule(Promise.resolve());
            busy.delete(key);
            return run;
          });
          expect([result.key, result.beganAt > calledAt]).toEqual([key, true]);
          result.places.push(place);
        });
        await scheduler.waitFor(Promise.all(calls));
        for (const { callers, places } of runs) expect(places).toEqual([...Array(callers).keys()]);
      },
    ),
    { seed: 20263 },
  );
});

test('a failed run fails its own callers and no later one', async () => {
  const coalescer = new Coalescer();
  await expect(coalescer.join('a', () => Promise.reject(new Error('down')))).rejects.toThrow(
    'down',
  );
  expect(await coalescer.join('a', async () => 'up')).toEqual({ result: 'up', place: 0 });
});
