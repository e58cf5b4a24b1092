import { createHash } from 'node:crypto';

const BLOCK = 32;
const BYTES = 6;

/** Numbers from 0 up to 1. They come from a hash, so that those a player sees say nothing of the rest. */
export function drawBlock(seed: string, step: number, block: number): number[] {
  const bytes = createHash('shake256', { outputLength: BLOCK * BYTES })
    .update(`${seed} ${step} ${block}`)
    .digest();
  return Array.from(
    { length: BLOCK },
    (_none, index) => bytes.readUIntBE(index * BYTES, BYTES) / 256 ** BYTES,
  );
}
