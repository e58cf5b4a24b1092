import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// Resolved by name, so that the answer is the same from src/ under Jest and from dist/.
const require = createRequire(import.meta.url);
const root = dirname(require.resolve('miradock/package.json'));

export const PACKAGE_VERSION = (require('miradock/package.json') as { version: string }).version;

/** The absolute path of a file that ships with the package, such as `docs/game-sdk.md`. */
export function packageFile(path: string): string {
  return join(root, path);
}
