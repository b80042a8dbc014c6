// The processes and threads of a traced program.
import { closeSync, openSync } from 'node:fs';
import { describeThread, listIds, readLink, readText } from '../../../process/linux/proc.js';
import { pread, pwrite } from './libc.js';
import type { Timer } from './timeline.js';

export const NS_PER_SECOND = 1_000_000_000n;

/** How many nanoseconds the second field of a time counts: a `timespec` has nanoseconds, a `timeval` microseconds. */
const UNITS = { timespec: 1n, timeval: 1000n };

export type TimeForm = keyof typeof UNITS;

export const TIME_BYTES = 16;

export function encodeTime(ns: bigint, form: TimeForm): BigInt64Array {
  return BigInt64Array.of(ns / NS_PER_SECOND, (ns % NS_PER_SECOND) / UNITS[form]);
}

export class TracedProcess {
  readonly pid: number;
  /** Its place in the family, such as `.2.1` for the first child of the second child. That is the same in each run. */
  readonly lineage: string;
  /** The address of its vDSO, once that has been patched. */
  vdsoAt: number | undefined;
  /** Why this process may have a timeout in real time. */
  obstacle: string | undefined;
  /** Whether it is a stubbed command. The clock waits for those, so they must never wait for the clock. */
  isStub: boolean = false;
  readonly #memory: number;
  #childCount: number = 0;

  constructor(pid: number, lineage: string) {
    this.pid = pid;
    this.lineage = lineage;
    this.#memory = openSync(`/proc/${pid}/mem`, 'r+');
  }

  /** Its new child. */
  fork(pid: number): TracedProcess {
    this.#childCount++;
    const child = new TracedProcess(pid, `${this.lineage}.${this.#childCount}`);
    child.vdsoAt = this.vdsoAt;
    child.obstacle = this.obstacle;
    return child;
  }

  read(address: number, length: number): Buffer | undefined {
    const bytes = Buffer.alloc(length);
    return pread(this.#memory, bytes, length, address) === length ? bytes : undefined;
  }

  /** Returns whether it could. A null pointer is left alone. */
  write(address: number, bytes: ArrayBufferView): boolean {
    return address !== 0 && pwrite(this.#memory, bytes, bytes.byteLength, address) === bytes.byteLength;
  }

  /** In nanoseconds. Returns undefined for a time that the kernel would refuse. */
  readTime(address: number, form: TimeForm): bigint | undefined {
    const bytes = this.read(address, TIME_BYTES);
    if (!bytes) return undefined;
    const seconds = bytes.readBigInt64LE(0);
    const fraction = bytes.readBigInt64LE(8) * UNITS[form];
    // `select` takes more than a second of microseconds.
    const isValid = seconds >= 0n && fraction >= 0n && (form === 'timeval' || fraction < NS_PER_SECOND);
    return isValid ? seconds * NS_PER_SECOND + fraction : undefined;
  }

  /** What a descriptor refers to, such as `/dev/pts/3` or `socket:[1234]`. */
  targetOf(fd: number): string {
    return readLink(`/proc/${this.pid}/fd/${fd}`) ?? '';
  }

  descriptors(): { fd: number; target: string }[] {
    return listIds(`/proc/${this.pid}/fd`).map((fd) => ({ fd, target: this.targetOf(fd) }));
  }

  release(): void {
    closeSync(this.#memory);
  }
}

const STATUS_FILES = ['schedstat', 'syscall', 'stat'] as const;
const text = Buffer.alloc(256);

export class TracedThread {
  readonly id: number;
  readonly process: TracedProcess;
  /** What to do when its present system call returns. */
  onReturn: (() => void) | undefined;
  /** The timer that ends its present sleep. */
  timer: Timer | undefined;
  /** When the sleep ends that a signal has interrupted. It goes on unless the signal has a handler. */
  carriedDueMs: number | undefined;
  /** Whether the tracer keeps it from running, or a signal such as SIGTSTP has stopped it. */
  halt: 'parked' | 'stopped' | undefined;
  readonly #files = new Map<string, number>();

  constructor(id: number, process: TracedProcess) {
    this.id = id;
    this.process = process;
    for (const name of STATUS_FILES) this.#files.set(name, openSync(`${this.#folder}/${name}`, 'r'));
  }

  /** The start of a file in its folder in /proc, or nothing if the thread has gone. */
  status(name: (typeof STATUS_FILES)[number]): string {
    const length = pread(this.#files.get(name) ?? -1, text, text.length, 0);
    return text.toString('latin1', 0, Math.max(length, 0));
  }

  hasHandlerFor(signal: number): boolean {
    const caught = /^SigCgt:\s*(\w+)/m.exec(readText(`${this.#folder}/status`) ?? '')?.[1] ?? '0';
    return ((BigInt(`0x${caught}`) >> BigInt(signal - 1)) & 1n) === 1n;
  }

  /** A sentence about this thread. */
  describe(predicate: string): string {
    return describeThread(this.#folder, predicate);
  }

  release(): void {
    for (const fd of this.#files.values()) closeSync(fd);
    this.#files.clear();
  }

  get #folder(): string {
    return `/proc/${this.process.pid}/task/${this.id}`;
  }
}
