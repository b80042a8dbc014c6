// A thread that is stopped in a system call, and the ways in which it can go on.
import { constants } from 'node:os';
import { itemAt } from '../../../support/collections.js';
import { ptrace, ptraceInto } from './libc.js';
import type { TracedProcess, TracedThread } from './tracee.js';

/** The requests of `ptrace`. */
export const PTRACE = {
  continue: 7,
  getRegisters: 12,
  setRegisters: 13,
  continueUntilReturn: 24,
  getEventMessage: 0x4201,
  seize: 0x4206,
  interrupt: 0x4207,
  listen: 0x4208,
} as const;

/** Places in `struct user_regs_struct`. */
const REGISTER = { result: 10, number: 15, instruction: 16, codeSegment: 17, stack: 19, count: 27 };
const ARGUMENTS = [14, 13, 12, 7, 9, 8];
const CODE_SEGMENT_64 = 0x33n;
const SYSCALL_INSTRUCTION_BYTES = 2n;
/** A function may keep data in the 128 bytes below the stack pointer. Further below, the stack is free. */
const SCRATCH_DEPTH = 192;

/** ERESTARTNOHAND: the kernel starts the call again, unless a handler runs, in which case it fails with EINTR. */
export const RESTART_UNLESS_HANDLED = -514;
/** ERESTARTSYS: the same, but a handler with SA_RESTART also has it started again. */
export const RESTART_IF_ASKED = -512;

export const wasInterrupted = (result: number): boolean =>
  result === -constants.errno.EINTR || (result <= -512 && result >= -516);

/** Another call to make in the place of the program's. */
export interface Detour {
  readonly number?: number;
  readonly args?: Readonly<Record<number, number>>;
}

export class Call {
  readonly thread: TracedThread;
  readonly process: TracedProcess;
  readonly #registers = new BigInt64Array(REGISTER.count);

  /** If the thread has just been killed, all registers are 0, and nothing that is done to it has an effect. */
  constructor(thread: TracedThread) {
    this.thread = thread;
    this.process = thread.process;
    ptraceInto(PTRACE.getRegisters, thread.id, 0, this.#registers);
  }

  get number(): number {
    return Number(this.#registers[REGISTER.number]);
  }

  get result(): number {
    return Number(this.#registers[REGISTER.result]);
  }

  get instructionAt(): number {
    return Number(this.#registers[REGISTER.instruction]);
  }

  get is64Bit(): boolean {
    return this.#registers[REGISTER.codeSegment] === CODE_SEGMENT_64;
  }

  /** An address at which the arguments of a detour can be put, up to 64 bytes. */
  get scratchAt(): number {
    return Number(this.#registers[REGISTER.stack]) - SCRATCH_DEPTH;
  }

  /** An argument that is a pointer or a size. */
  word(index: number): number {
    return Number(this.#argument(index));
  }

  /** An argument that is an `int`. */
  int(index: number): number {
    return Number(BigInt.asIntN(32, this.#argument(index)));
  }

  /** Lets the kernel run the call. */
  pass(): void {
    ptrace(PTRACE.continue, this.thread.id, 0, 0);
  }

  /** Lets the kernel run the call, and stops the thread again when it returns. */
  passUntilReturn(): void {
    this.thread.onReturn = undefined;
    ptrace(PTRACE.continueUntilReturn, this.thread.id, 0, 0);
  }

  /** Skips the call, and gives the program this result. */
  answer(result: number): void {
    this.#registers[REGISTER.number] = -1n;
    this.setResult(result);
    this.pass();
  }

  /** Changes the result of a call that has returned. */
  setResult(result: number): void {
    this.#registers[REGISTER.result] = BigInt(result);
    this.#store(this.#registers);
  }

  /**
   * Lets the kernel run the call, or a detour. `conclude` turns its result into the program's, or has the program make
   * its call again. The program finds its registers as it left them.
   */
  follow(detour: Detour, conclude: (result: number) => number | 'again'): void {
    const changed = this.#registers.slice();
    changed[REGISTER.number] = BigInt(detour.number ?? this.number);
    for (const [index, value] of Object.entries(detour.args ?? {})) {
      changed[itemAt(ARGUMENTS, Number(index))] = BigInt(value);
    }
    this.thread.onReturn = () => {
      const result = conclude(new Call(this.thread).result);
      if (result === 'again') this.#rewind();
      else this.setResult(result);
    };
    this.#store(changed);
    ptrace(PTRACE.continueUntilReturn, this.thread.id, 0, 0);
  }

  /** Ends a call that is being followed, as a signal would. */
  interrupt(): void {
    ptrace(PTRACE.interrupt, this.thread.id, 0, 0);
  }

  #argument(index: number): bigint {
    return this.#registers[itemAt(ARGUMENTS, index)] ?? 0n;
  }

  #rewind(): void {
    this.#registers[REGISTER.instruction] = BigInt(this.instructionAt) - SYSCALL_INSTRUCTION_BYTES;
    this.setResult(this.number);
  }

  #store(registers: BigInt64Array): void {
    ptraceInto(PTRACE.setRegisters, this.thread.id, 0, registers);
  }
}
