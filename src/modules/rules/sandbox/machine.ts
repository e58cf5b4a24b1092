import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import releaseVariant from '@jitl/quickjs-wasmfile-release-sync';
import { newQuickJSWASMModuleFromVariant, newVariant } from 'quickjs-emscripten-core';
import type { QuickJSContext, QuickJSHandle, QuickJSSyncVariant } from 'quickjs-emscripten-core';
import { callWithTimeout } from '../../../platform/call-with-timeout.js';
import { packageFile } from '../../../platform/package.js';
import type { Fault, Moment, RuleLimits } from '../rules-protocol.js';
import { drawBlock } from './chance.js';
import { takeSnapshot } from './memory-snapshot.js';

interface Memory {
  buffer: ArrayBuffer;
}

/** Node's types leave WebAssembly out. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Memory: new (pages: { initial: number; maximum: number }) => Memory;
};

const PAGES_PER_MIB = 16;
/** The least that this build of QuickJS starts with. */
const INITIAL_MIB = 16;
const STACK_BYTES = 256 * 1024;

const wasmModule = new WebAssembly.Module(
  readFileSync(createRequire(import.meta.url).resolve('@jitl/quickjs-wasmfile-release-sync/wasm')),
);
const PRELUDE = readFileSync(packageFile('dist/src/modules/rules/sandbox/prelude.js'), 'utf8');

export class Thrown extends Error {
  constructor(readonly fault: Fault) {
    super(fault.message);
  }
}

/**
 * One program in a QuickJS of its own. Its memory is put back before each call, so no call can leave
 * anything for the next, and nothing needs to be freed. After a throw it must not be used again.
 */
export class Machine {
  private deadline = Infinity;
  private moment: Moment | undefined;
  private restore: () => void = () => undefined;
  private program: QuickJSHandle;
  private readonly answer: QuickJSHandle;

  private constructor(
    private readonly context: QuickJSContext,
    private readonly memory: Memory,
    private readonly limits: RuleLimits,
  ) {
    context.runtime.setMaxStackSize(STACK_BYTES);
    const draw = context.newFunction('draw', (stream, block) => {
      const seed = this.moment?.terms[context.getString(stream) === 'seed' ? 'seed' : 'dailySeed'];
      const numbers = drawBlock(seed ?? '', this.moment?.step ?? 0, context.getNumber(block));
      return context.newString(JSON.stringify(numbers));
    });
    const install = this.exportOf(PRELUDE, 'prelude');
    this.answer = context.callFunction(install, context.undefined, draw).unwrap();
    this.program = context.undefined;
    context.runtime.setInterruptHandler(() => performance.now() > this.deadline);
  }

  static async create(limits: RuleLimits): Promise<Machine> {
    // QuickJS's own limit on memory does not count it all.
    const wasmMemory = new WebAssembly.Memory({
      initial: INITIAL_MIB * PAGES_PER_MIB,
      maximum: limits.memoryMib * PAGES_PER_MIB,
    });
    const variant = newVariant(
      releaseVariant as unknown as QuickJSSyncVariant,
      {
        wasmModule,
        wasmMemory,
        emscriptenModule: { printErr: () => undefined },
      } as never,
    );
    const engine = await newQuickJSWASMModuleFromVariant(variant);
    return new Machine(engine.newContext(), wasmMemory, limits);
  }

  /** Memory that has grown cannot be given back. */
  get hasGrown(): boolean {
    return this.memory.buffer.byteLength > INITIAL_MIB * 1024 * 1024;
  }

  load(source: string): void {
    this.inTime(() => (this.program = this.exportOf(source, 'rules')));
    this.restore = takeSnapshot(this.memory);
  }

  /** Gives the prelude's answer, as JSON. The seeds of `moment` stay out here. */
  call(request: object, moment?: Moment): string {
    const { context } = this;
    const json = JSON.stringify(request, (key, value: unknown) =>
      key === 'seed' || key === 'dailySeed' ? undefined : value,
    );
    this.restore();
    this.moment = moment;
    return this.inTime(() => {
      const text = context.newString(json);
      const answer = context.callFunction(this.answer, context.undefined, this.program, text);
      if (answer.error) throw new Thrown(this.faultIn(answer.error));
      return context.getString(answer.value);
    });
  }

  private exportOf(source: string, name: string): QuickJSHandle {
    const { context } = this;
    const loaded = context.evalCode(source, name, { type: 'module' });
    if (loaded.error) throw new Thrown(this.faultIn(loaded.error));
    const state = context.getPromiseState(loaded.value);
    if (state.type === 'rejected') throw new Thrown(this.faultIn(state.error));
    if (state.type === 'pending') throw new Thrown({ message: 'Rules cannot use await.' });
    return context.getProp(state.value, 'default');
  }

  private faultIn(error: QuickJSHandle): Fault {
    const thrown = this.context.dump(error) as Partial<Error> | null;
    const { name = 'Error', message = JSON.stringify(thrown), stack = '' } = thrown ?? {};
    return {
      message: thrown === null ? 'InternalError: out of memory' : `${name}: ${message}`,
      line: Number(/\brules:(\d+)/.exec(stack)?.[1]) || undefined,
    };
  }

  /**
   * QuickJS stops most code itself, and then knows the line. It cannot stop one long operation, such
   * as a huge BigInt power, so V8 does that at twice the limit.
   */
  private inTime<Result>(work: () => Result): Result {
    const { milliseconds } = this.limits;
    this.deadline = performance.now() + milliseconds;
    return callWithTimeout(2 * milliseconds, work);
  }
}
