// The functions of the C library that Node lacks. All numbers in this folder are those of Linux on x64.
import { closeSync } from 'node:fs';
import { constants } from 'node:os';
import { load } from '../../../support/package.js';

type Native = (...args: (number | bigint | ArrayBufferView | null)[]) => number;

const koffi = load('koffi') as typeof import('koffi');
const library = koffi.load(null);
const declare = (prototype: string): Native => library.func(prototype) as Native;

export const ptrace: Native = declare('long ptrace(long, int, long, long)');
export const ptraceInto: Native = declare('long ptrace(long, int, long, void*)');
export const waitpid: Native = declare('int waitpid(int, void*, int)');
export const pread: Native = declare('long pread(int, void*, unsigned long, long)');
export const pwrite: Native = declare('long pwrite(int, void*, unsigned long, long)');
export const ioctl: Native = declare('int ioctl(int, unsigned long, void*)');
export const fcntl: Native = declare('int fcntl(int, int)');
export const getsockopt: Native = declare('int getsockopt(int, int, int, void*, void*)');
export const setTimerfd: Native = declare('int timerfd_settime(int, int, void*, void*)');
export const syscall: Native = declare('long syscall(long, long, long, long)');
export const syscallWithThird: Native = declare('long syscall(long, long, long, void*)');
export const syscallWithFourth: Native = declare('long syscall(long, long, long, long, void*)');
const poll = declare('int poll(void*, unsigned long, int)');
const sigaction = declare('int sigaction(int, void*, void*)');

export const errnoNow = (): number => koffi.errno();

const POLLIN = 1;
const SYS_PIDFD_OPEN = 434;
const SYS_PIDFD_GETFD = 438;
const SA_FLAGS_INDEX = 34;
const SA_NOCLDSTOP = 1;

/** A `struct pollfd` that asks whether `fd` can be read. */
export const pollEntryFor = (fd: number): Int32Array => Int32Array.of(fd, POLLIN);

/** On a terminal, this also waits until the kernel has delivered the bytes that are on their way to `fd`. */
export function isReadable(fd: number): boolean {
  const entry = pollEntryFor(fd);
  return poll(entry, 1, 0) > 0 && ((entry[1] ?? 0) & (POLLIN << 16)) !== 0;
}

export const BORROWING_IS_REFUSED = 'which ttysnap cannot reach, since this system refuses pidfd_getfd';

/** Calls `use` with a copy of another process's descriptor. Docker's default profile refuses that. */
export function withBorrowed<T>(pid: number, fd: number, use: (copy: number) => T): T | 'closed' | 'refused' {
  const handle = syscall(SYS_PIDFD_OPEN, pid, 0, 0);
  const copy = handle < 0 ? handle : syscall(SYS_PIDFD_GETFD, handle, fd, 0);
  const errno = errnoNow();
  if (handle >= 0) closeSync(handle);
  if (copy < 0) return errno === constants.errno.EBADF || errno === constants.errno.ESRCH ? 'closed' : 'refused';
  try {
    return use(copy);
  } finally {
    closeSync(copy);
  }
}

/** Otherwise each stop of a traced thread would run libuv's handler for SIGCHLD on the test's thread. */
export function muteStopSignals(): void {
  const action = new Int32Array(64);
  sigaction(constants.signals.SIGCHLD, null, action);
  action[SA_FLAGS_INDEX] = (action[SA_FLAGS_INDEX] ?? 0) | SA_NOCLDSTOP;
  sigaction(constants.signals.SIGCHLD, action, null);
}
