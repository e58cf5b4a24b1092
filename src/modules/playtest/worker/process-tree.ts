import { readdir, readFile } from 'node:fs/promises';

// Linux alone has these files. Elsewhere a tree is its root, and seems to use no memory.

const read = (path: string) => readFile(`/proc/${path}`, 'utf8').catch(() => '');

export async function processTree(pid: number): Promise<number[]> {
  const threads = await readdir(`/proc/${pid}/task`).catch(() => []);
  const lists = await Promise.all(threads.map((thread) => read(`${pid}/task/${thread}/children`)));
  const children = lists.join(' ').match(/\d+/g) ?? [];
  return [pid, ...(await Promise.all(children.map((child) => processTree(Number(child))))).flat()];
}

/** Without the program's own files, which every process shares. */
export async function mebibytesUsedBy(pids: number[]): Promise<number> {
  const statuses = await Promise.all(pids.map((pid) => read(`${pid}/status`)));
  const amounts = [...statuses.join('').matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm)];
  return amounts.reduce((sum, [, kibibytes]) => sum + Number(kibibytes), 0) / 1024;
}
