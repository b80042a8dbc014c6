// Keeps track of the processes and threads of a traced program, and deals with each of their stops.
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { getSystemErrorName } from 'node:util';
import { errnoOf, messageOf } from '../../../support/errors.js';
import { Call, PTRACE, RESTART_UNLESS_HANDLED } from './call.js';
import { errnoNow, ptrace, ptraceInto, waitpid } from './libc.js';
import { TracedProcess, TracedThread } from './tracee.js';

export interface Observer {
  onStop(thread: TracedThread): void;
  /** The filter has stopped a call. This must let it go on, now or later. */
  onCall(call: Call): void;
  /** The stop has been dealt with. This must call `goOn`, now or later. */
  onResume(thread: TracedThread, goOn: () => void): void;
  onNewThread(thread: TracedThread): void;
  onFork(child: TracedProcess): void;
  /** The new program has yet to run its first instruction. */
  onExec(call: Call): void;
  onThreadGone(thread: TracedThread): void;
  onExit(process: TracedProcess): void;
  onFault(reason: string): void;
}

const EVENT = { signal: 0, fork: 1, vfork: 2, clone: 3, exec: 4, seccomp: 7, stop: 128 };
const MARKS_RETURNS = 1;
const KILLS_WITH_TRACER = 1 << 20;
const OPTIONS = [EVENT.fork, EVENT.vfork, EVENT.clone, EVENT.exec, EVENT.seccomp].reduce(
  (options, event) => options | (1 << event),
  MARKS_RETURNS | KILLS_WITH_TRACER,
);
const { SIGTRAP } = constants.signals;
const RETURN_SIGNAL = SIGTRAP | 0x80;
/** WNOHANG, __WNOTHREAD and __WCLONE: only this thread's tracees, and never a child that libuv waits for. */
const WAIT_FLAGS = 1 | 0x2000_0000 | 0x8000_0000;
const MOST_STOPS_AT_ONCE = 200;
/** epoll_wait, epoll_pwait, epoll_pwait2, rt_sigtimedwait, semop and semtimedop, which the kernel never restarts. */
const CALLS_WITHOUT_RESTART = new Set([232, 281, 441, 128, 65, 220]);

const hasEnded = (status: number): boolean => (status & 0x7f) !== 0x7f;

const members = new Map<number, { readonly family: Family; readonly thread: TracedThread }>();
/** A new thread may stop before its parent has told of it. */
const earlyStatuses = new Map<number, number>();
const waitStatus = new Int32Array(1);

/** Handles the pending stops of all programs. Returns whether there was one. */
export function serveStops(): boolean {
  for (let count = 0; count < MOST_STOPS_AT_ONCE; count++) {
    const id = waitpid(-1, waitStatus, WAIT_FLAGS);
    if (id <= 0) return count > 0;
    const [status = 0] = waitStatus;
    const member = members.get(id);
    if (member) member.family.handle(member.thread, status);
    else if (hasEnded(status)) earlyStatuses.delete(id);
    else earlyStatuses.set(id, status);
  }
  return true;
}

/** A traced thread wakes even for a signal that it ignores, and some calls would then fail with EINTR. */
function beforeSignal(thread: TracedThread, signal: number): void {
  const call = new Call(thread);
  const hasFailed = call.result === -constants.errno.EINTR && CALLS_WITHOUT_RESTART.has(call.number);
  if (!hasFailed && thread.carriedDueMs === undefined) return;
  if (thread.hasHandlerFor(signal)) thread.carriedDueMs = undefined;
  else if (hasFailed) call.setResult(RESTART_UNLESS_HANDLED);
}

export class Family {
  readonly processes = new Set<TracedProcess>();
  readonly threads = new Set<TracedThread>();
  readonly #observer: Observer;

  constructor(observer: Observer) {
    this.#observer = observer;
  }

  /** Throws if the system does not allow it. */
  seize(pid: number): void {
    const process = new TracedProcess(pid, '');
    if (ptrace(PTRACE.seize, pid, 0, OPTIONS) !== 0) {
      const name = getSystemErrorName(-errnoNow());
      process.release();
      throw new Error(`this system refuses ptrace (${name})`);
    }
    this.#add(pid, process);
  }

  handle(thread: TracedThread, status: number): void {
    if (hasEnded(status)) return this.#end(thread);
    this.#observer.onStop(thread);
    thread.halt = undefined;
    const signal = (status >> 8) & 0xff;
    const event = status >> 16;
    if (event === EVENT.seccomp) return this.#observer.onCall(new Call(thread));
    if (event === EVENT.stop && signal !== SIGTRAP) {
      thread.halt = 'stopped';
      ptrace(PTRACE.listen, thread.id, 0, 0);
      return;
    }
    const isSignal = event === EVENT.signal && signal !== RETURN_SIGNAL;
    try {
      if (isSignal) beforeSignal(thread, signal);
      else this.#noteEvent(thread, event);
    } catch (error) {
      const hasGone = errnoOf(error) === 'ENOENT' || errnoOf(error) === 'ESRCH';
      if (!hasGone) this.#observer.onFault(thread.describe(`cannot be traced: ${messageOf(error)}`));
    }
    // An exec has replaced the thread.
    const current = members.get(thread.id)?.thread ?? thread;
    this.#observer.onResume(current, () => ptrace(PTRACE.continue, thread.id, 0, isSignal ? signal : 0));
  }

  #noteEvent(thread: TracedThread, event: number): void {
    if (event === EVENT.signal) thread.onReturn?.();
    else if (event === EVENT.exec) this.#noteExec(thread);
    else if (event !== EVENT.stop) this.#noteChild(thread);
  }

  #add(id: number, process: TracedProcess): TracedThread {
    const thread = new TracedThread(id, process);
    this.processes.add(process);
    this.threads.add(thread);
    members.set(id, { family: this, thread });
    return thread;
  }

  #remove(thread: TracedThread): void {
    this.threads.delete(thread);
    members.delete(thread.id);
    thread.release();
    this.#observer.onThreadGone(thread);
  }

  #removeProcess(process: TracedProcess): void {
    for (const thread of this.threads) if (thread.process === process) this.#remove(thread);
    this.processes.delete(process);
    process.release();
  }

  /** The end of a process's first thread is reported last. */
  #end(thread: TracedThread): void {
    if (thread.id !== thread.process.pid) return this.#remove(thread);
    this.#removeProcess(thread.process);
    this.#observer.onExit(thread.process);
  }

  #noteChild({ id: parentId, process: parent }: TracedThread): void {
    const message = new BigInt64Array(1);
    if (ptraceInto(PTRACE.getEventMessage, parentId, 0, message) !== 0) return;
    const id = Number(message[0]);
    const isThread = existsSync(`/proc/${parent.pid}/task/${id}`);
    const child = this.#add(id, isThread ? parent : parent.fork(id));
    this.#observer.onNewThread(child);
    if (!isThread) this.#observer.onFork(child.process);
    const earlyStatus = earlyStatuses.get(id);
    earlyStatuses.delete(id);
    if (earlyStatus !== undefined) this.handle(child, earlyStatus);
  }

  /** The other threads have ended, and the one that has called exec now has the id of the process. */
  #noteExec({ process: old }: TracedThread): void {
    const process = new TracedProcess(old.pid, old.lineage);
    this.#removeProcess(old);
    this.#observer.onExec(new Call(this.#add(process.pid, process)));
  }
}
