import { fork } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Logger } from '@nestjs/common';
import { SECOND } from '../../../platform/clock.js';
import { packageFile } from '../../../platform/package.js';
import { repeat } from '../../../platform/repeat.js';
import type {
  DriverMessage,
  DriverOptions,
  Ending,
  Observations,
  DriverTask,
  GameRequest,
  Picture,
  WorkerMessage,
} from './driver/messages.js';
import type { Serve } from './game-server.js';
import { mebibytesUsedBy, processTree } from './process-tree.js';

const MEMORY_POLL = 100;
/** Finding the browser's processes costs far more than reading their memory. */
const POLLS_PER_TREE = 5;

export interface Run {
  /** Empty if the run ended before the first report. */
  players: Observations[];
  pictures: Picture[];
  ending: Ending;
}

/** A driver and its Chromium, which run one playtest at a time and are killed after any trouble. */
export class DriverProcess {
  private readonly folder = mkdtempSync(join(tmpdir(), 'miradock-playtest-'));
  private readonly child;

  constructor(options: DriverOptions) {
    this.child = fork(
      packageFile('dist/src/modules/playtest/worker/driver/main.js'),
      [JSON.stringify(options)],
      {
        // The driver does not inherit the worker's environment, which holds credentials.
        env: { PATH: process.env.PATH, HOME: this.folder, TMPDIR: this.folder },
        execArgv: ['--max-old-space-size=384'],
        serialization: 'advanced',
        stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      },
    ).on('error', () => undefined);
    this.child.on('message', (message: DriverMessage) => {
      if (message.type !== 'launched' || message.isSandboxed) return;
      new Logger('Playtest').warn(
        "Chromium's own sandbox cannot start here, so Games run without it. See the manual's page on playtests.",
      );
    });
  }

  get isAlive(): boolean {
    return this.child.connected;
  }

  async run(
    task: DriverTask,
    serve: Serve,
    limits: { seconds: number; mebibytes: number; signal?: AbortSignal },
  ): Promise<Run> {
    const run: Omit<Run, 'ending'> = {
      players: [],
      pictures: [],
    };
    let end!: (ending: Ending) => void;
    const ended = new Promise<Ending>((resolve) => (end = resolve));
    // One at a time, so that a Game that asks for all its files at once holds the memory of one.
    let serving = Promise.resolve();
    let isOver = false;
    const answer = async (id: number, request: GameRequest) => {
      if (isOver) return;
      const response = await serve(request);
      await new Promise((sent) =>
        this.child.send({ type: 'response', id, response } satisfies WorkerMessage, sent),
      );
    };
    const onMessage = (message: DriverMessage) => {
      if (message.type === 'request') {
        serving = serving
          .then(() => answer(message.id, message.request))
          .catch((error: unknown) => {
            end({ cause: 'fault', message: String(error) });
          });
      }
      if (message.type === 'observed') run.players = message.players;
      if (message.type === 'picture') run.pictures.push(message.picture);
      if (message.type === 'ended') end(message.ending);
    };
    // The driver's heap is small on purpose, and only a Game's output can fill it.
    const onExit = (_code: unknown, signal: string | null) => {
      end(signal ? { cause: 'memory_limit' } : { cause: 'fault', message: 'The driver stopped.' });
    };
    const deadline = setTimeout(end, limits.seconds * SECOND, { cause: 'time_limit' });
    let [polls, pids] = [0, [] as number[]];
    const stopWatching = repeat('Playtest', MEMORY_POLL, async () => {
      if (polls++ % POLLS_PER_TREE === 0) pids = await this.tree();
      if (limits.signal?.aborted) end({ cause: 'time_limit' });
      else if ((await mebibytesUsedBy(pids)) > limits.mebibytes) end({ cause: 'memory_limit' });
    });
    this.child.on('message', onMessage).on('exit', onExit).send(task);

    const ending = await ended;
    isOver = true;
    clearTimeout(deadline);
    this.child.off('message', onMessage).off('exit', onExit);
    await Promise.all([stopWatching(), ending.cause !== 'finished' && this.kill()]);
    return { ...run, ending };
  }

  async kill(): Promise<void> {
    const pids = await this.tree();
    if (this.child.connected) this.child.disconnect();
    for (const pid of pids.reverse()) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // The process has already exited.
      }
    }
    await rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  /**
   * The ids of the driver and its descendants. Empty once it has exited, because its id may have
   * been reused.
   */
  private async tree(): Promise<number[]> {
    const { pid, exitCode, signalCode } = this.child;
    return pid === undefined || exitCode !== null || signalCode !== null ? [] : processTree(pid);
  }
}
