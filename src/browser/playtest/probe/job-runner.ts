import type { Job, JobResult, ProbeMessage, Progress } from '../../playtest-protocol.js';
import { realNow } from '../natives.js';
import { jsonOf } from '../plain-value.js';
import { textOf } from './console.js';
import type { PageSync } from './page-sync.js';
import type { GameClock } from './real-clock.js';

const MAX_VALUE_LENGTH = 8000;
const MAX_OPERAND_LENGTH = 200;

const { eval: evaluate } = window;

interface Attempt {
  jobId: number;
  code: () => unknown;
  frame: number;
  isOver: boolean;
  /** Of this attempt, or until it is over, of the one before. */
  result?: JobResult;
}

/** Code that runs on each frame is compiled once, if it is an expression. */
function compile({ source, isRepeated }: Job): () => unknown {
  const asScript = (): unknown => evaluate(source);
  try {
    return isRepeated ? (evaluate(`() => (${source}\n)`) as () => unknown) : asScript;
  } catch {
    return asScript;
  }
}

/** Lets the Game's time pass, and runs the code of steps meanwhile. */
export class JobRunner {
  private attempt: Attempt | undefined;
  private operands: JobResult['operands'] = [];
  /** Set once the Game begins to leave its page. */
  private leaving: Progress | undefined;
  /** When the current run began, on the Game's clock. */
  private runStart: number | undefined;

  constructor(
    private readonly clock: GameClock,
    private readonly page: PageSync,
    private readonly report: (message: ProbeMessage) => void,
  ) {
    window.addEventListener('beforeunload', () => {
      this.leaving ??= { elapsedMs: clock.now - (this.runStart ?? clock.now), isLeaving: true };
      report({ type: 'leaving', progress: this.leaving });
    });
  }

  async run(ms: number, maxRealMs: number, job: Job | null): Promise<Progress> {
    const { clock } = this;
    const [start, stopAt] = [clock.now, realNow() + maxRealMs];
    this.runStart = start;
    const mayGoOn = () => clock.now - start < ms - 1e-3 && !this.leaving && realNow() < stopAt;
    await this.page.sync();
    await clock.settle();
    while (!(job && (await this.workOn(job))) && mayGoOn()) await clock.nextFrame();
    if (!this.leaving) await this.page.sync();

    const { leaving } = this;
    // The navigation may come to nothing, as that of a download does.
    this.leaving = this.runStart = undefined;
    return {
      ...(leaving ?? { elapsedMs: clock.now - start, isLeaving: false }),
      ...(job && { result: this.attempt?.result }),
    };
  }

  noteOperand<Value>(label: string, value: Value): Value {
    this.operands.push([label, jsonOf(value, MAX_OPERAND_LENGTH)]);
    return value;
  }

  /** Returns whether the job is done. Its code runs at most once a frame, as it may steer the Game. */
  private async workOn(job: Job): Promise<boolean> {
    const isDone = ({ isOver, result }: Attempt) =>
      isOver && (!job.isRepeated || !!result?.isTruthy);
    const last = this.attempt?.jobId === job.id ? this.attempt : undefined;
    if (last && (isDone(last) || !last.isOver || last.frame === this.clock.frame))
      return isDone(last);

    const code = last?.code ?? compile(job);
    const attempt = {
      code,
      jobId: job.id,
      frame: this.clock.frame,
      isOver: false,
      result: last?.result,
    };
    this.attempt = attempt;
    void this.resultOf(attempt.code).then((result) => {
      Object.assign(attempt, { result, isOver: true });
      if (this.leaving) this.report({ type: 'leaving', progress: { ...this.leaving, result } });
    });
    await this.clock.settle();
    return isDone(attempt);
  }

  private async resultOf(code: () => unknown): Promise<JobResult> {
    const operands = (this.operands = []);
    try {
      const returned: unknown = code();
      // Any wait would let the Game change the value before it is read.
      const value: unknown = isPromise(returned) ? await returned : returned;
      // A function is truthy, so a check that forgot to call one would always pass.
      const isTruthy = !!value && typeof value !== 'function';
      return { json: jsonOf(value, MAX_VALUE_LENGTH), isTruthy, operands };
    } catch (thrown) {
      const stack = thrown instanceof Error ? String(thrown.stack).slice(0, 2000) : '';
      const message = textOf(thrown);
      return { json: 'null', isTruthy: false, error: { message, stack }, operands };
    }
  }
}

const isPromise = (value: unknown) =>
  typeof (value as Partial<Promise<void>> | null)?.then === 'function';
