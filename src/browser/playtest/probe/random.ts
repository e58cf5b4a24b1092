import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** Makes `Math.random` and the `crypto` functions give the same numbers for the same seed. */
export function seedRandom(seed: number): void {
  const generator = xoroshiro128plus(seed);
  // Seeds that are close together start with numbers that are close together.
  for (let count = 0; count < 32; count++) generator.next();
  const random = () => (generator.next() >>> 0) / 2 ** 32;
  const randomBelow = (limit: number) => Math.floor(random() * limit);

  Math.random = random;
  crypto.getRandomValues = (array) => {
    const { buffer, byteOffset, byteLength } = array as ArrayBufferView;
    const bytes = Array.from({ length: byteLength }, () => randomBelow(256));
    new Uint8Array(buffer, byteOffset, byteLength).set(bytes);
    return array;
  };
  crypto.randomUUID = () =>
    'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () =>
      randomBelow(16).toString(16),
    ) as ReturnType<Crypto['randomUUID']>;
}
