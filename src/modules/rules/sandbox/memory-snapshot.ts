const BLOCK = Buffer.alloc(16 * 1024);
/**
 * This build of QuickJS has 85 KiB of static data, then 5 MiB of stack, and then its heap. Between two
 * calls the stack holds nothing, so this part of it is left out. That is why the package is pinned.
 */
const UNUSED = { from: 128 * 1024, to: 5 * 1024 * 1024 };

/** Copies what a new machine's memory holds, and gives the function that puts it back. */
export function takeSnapshot(memory: { buffer: ArrayBuffer }): () => void {
  const bytes = Buffer.from(memory.buffer);
  // The allocator marks the end of its heap, and all that is past it has never been written.
  let end = bytes.length;
  while (bytes.subarray(end - BLOCK.length, end).equals(BLOCK)) end -= BLOCK.length;
  const statics = Buffer.from(bytes.subarray(0, UNUSED.from));
  const heap = Buffer.from(bytes.subarray(UNUSED.to, end));
  return () => {
    const current = new Uint8Array(memory.buffer);
    current.set(statics);
    current.set(heap, UNUSED.to);
  };
}
