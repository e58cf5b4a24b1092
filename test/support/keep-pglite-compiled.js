import { readFile } from 'node:fs/promises';

// While one copy of a module lives, V8 shares its machine code with each thread that loads the same bytes.
const file = new URL('pglite.wasm', import.meta.resolve('@electric-sql/pglite'));
export const compiled = await WebAssembly.compile(await readFile(file));
