import { Logger } from '@nestjs/common';

/** Runs `work` again and again, never twice at once. Gives a function that stops it and waits for it. */
export function repeat(
  name: string,
  everyMs: number,
  work: () => Promise<void>,
): () => Promise<void> {
  let running: Promise<void> | undefined;
  const timer = setInterval(() => {
    running ??= work()
      .catch((error: unknown) => {
        new Logger(name).warn(`It failed, and will run again: ${(error as Error).message}`);
      })
      .finally(() => (running = undefined));
  }, everyMs);
  return async () => {
    clearInterval(timer);
    await running;
  };
}
