import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** What one run of the demo leaves for the next: its token, and what it sent for each slug. */
export async function openMemory(dataDir) {
  const path = join(dataDir, 'demo.json');
  const kept = await readFile(path, 'utf8').then(JSON.parse, (error) => {
    if (error.code !== 'ENOENT') throw error;
  });
  return {
    sent: {},
    ...kept,
    async save() {
      await mkdir(dataDir, { recursive: true, mode: 0o700 });
      // Renamed into place, so that Ctrl-C cannot leave half a file.
      await writeFile(`${path}.new`, JSON.stringify(this, null, 2), { mode: 0o600 });
      await rename(`${path}.new`, path);
    },
  };
}
