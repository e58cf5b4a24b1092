import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { packageFile } from './package.js';

/** A file of docs/, with this server's address in place of the default one. */
export async function readManualFile(file: string, publicUrl: string): Promise<string> {
  const text = await readFile(packageFile(`docs/${file}`), 'utf8');
  return text.replaceAll('http://127.0.0.1:3000', publicUrl);
}

/** Turns a link from `file` to another file of docs/ into its path on the site. Other links stay. */
export function linkOnSite(href: string, file: string): string {
  return href.replace(/^[\w./-]+\.(?:md|d\.ts)(?=#|$)/, (target) =>
    target.startsWith('/')
      ? target
      : posix.join('/docs', posix.dirname(file), target.replace(/\.md$/, '')),
  );
}
