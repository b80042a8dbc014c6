// Bytes travel between the two sides of a PTY by a worker of the kernel, while every thread of the program may sleep.
import { closeSync, constants, openSync } from 'node:fs';
import { readText } from '../../../process/linux/proc.js';
import type { Forked } from '../../../process/pty/supervisor.js';
import type { Trap } from './filter.js';
import { BORROWING_IS_REFUSED, isReadable, withBorrowed } from './libc.js';
import type { TracedProcess, TracedThread } from './tracee.js';

const SYS_WRITE = 1;
const SYS_WRITEV = 20;
const SYS_IOCTL = 16;
/** `unlockpt`, without which a new PTY cannot be used. */
const TIOCSPTLCK = 0x4004_5431;

/** The program's terminal, the pipe that feeds it, and any PTYs of its own, such as those of tmux. */
export class Terminals {
  readonly traps: readonly Trap[] = [
    { number: SYS_IOCTL, when: [{ arg: 1, oneOf: [TIOCSPTLCK] }], handle: (call) => this.#noteIoctl(call.int(1)) },
  ];
  hasUnreadInput: boolean = false;
  obstacle: string | undefined;
  readonly #processes: ReadonlySet<TracedProcess>;
  readonly #device: string;
  #fd: number | undefined;
  #feederPid: number | undefined;
  #hasOwnPtys: boolean = false;

  constructor({ device, feederPid }: Forked, processes: ReadonlySet<TracedProcess>) {
    this.#processes = processes;
    this.#device = device;
    this.#fd = openSync(device, constants.O_RDONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
    this.#feederPid = feederPid;
  }

  /** Whether piped input is on its way, and not just waiting for room in the pipe. */
  get isFeeding(): boolean {
    if (this.#feederPid === undefined) return false;
    const status = readText(`/proc/${this.#feederPid}/stat`);
    if (status === undefined || status.includes(') Z ')) this.#feederPid = undefined;
    return this.#feederPid !== undefined && !readText(`/proc/${this.#feederPid}/syscall`)?.startsWith(`${SYS_WRITE} `);
  }

  /** Whether a thread sleeps in a write to the program's terminal. `syscall` is the text of its file of that name. */
  isWrittenToBy(thread: TracedThread, syscall: string): boolean {
    const [number, fd = -1] = syscall.split(' ', 2).map(Number);
    const isWrite = number === SYS_WRITE || number === SYS_WRITEV;
    return isWrite && [this.#device, '/dev/tty'].includes(thread.process.targetOf(fd));
  }

  /** Returns once all bytes have arrived. */
  flush(): void {
    this.hasUnreadInput = this.#fd !== undefined && isReadable(this.#fd);
    if (!this.#hasOwnPtys) return;
    const flushed = new Set([this.#device]);
    for (const process of this.#processes) {
      for (const { fd, target } of process.descriptors()) {
        if (!/^\/dev\/(?:ptmx|pts\/\w+)$/.test(target) || flushed.has(target)) continue;
        if (!target.endsWith('ptmx')) flushed.add(target);
        const isRefused = withBorrowed(process.pid, fd, isReadable) === 'refused';
        if (isRefused) this.obstacle = `The program has a PTY of its own, ${BORROWING_IS_REFUSED}.`;
      }
    }
  }

  release(): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = undefined;
  }

  #noteIoctl(request: number): false {
    this.#hasOwnPtys ||= request === TIOCSPTLCK;
    return false;
  }
}
