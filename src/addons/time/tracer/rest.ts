// Proves that all threads of a program sleep at one moment. The first pass finds each thread asleep, and the second
// finds that none has run or been woken since.
import type { Terminals } from './terminals.js';
import type { TracedThread } from './tracee.js';

interface Sighting {
  /** The thread's scheduler counters, which change whenever it has run. */
  counters: string;
  /** The system call in which it was found asleep with those counters, if it was. */
  syscall: string | undefined;
}

/** A thread shows the state S a while before it leaves the processor. This file says "running" until it has. */
function syscallOf(thread: TracedThread): string | undefined {
  const syscall = thread.status('syscall');
  return syscall === '' || syscall.startsWith('running') ? undefined : syscall;
}

export class RestProver {
  /** The processor time that the threads have been seen to use. */
  cpuMs: number = 0;
  /** How long they have been seen to wait for a processor. */
  queuedMs: number = 0;
  readonly #threads: ReadonlySet<TracedThread>;
  readonly #terminals: Terminals;
  readonly #sightings = new WeakMap<TracedThread, Sighting>();

  constructor(threads: ReadonlySet<TracedThread>, terminals: Terminals) {
    this.#threads = threads;
    this.#terminals = terminals;
  }

  /** Call this for a thread that is known to have run. */
  forget(thread: TracedThread): void {
    const sighting = this.#sightings.get(thread);
    if (sighting) sighting.syscall = undefined;
  }

  /** Where a thread slept at the last proof. */
  syscallOf(thread: TracedThread): string {
    return this.#sightings.get(thread)?.syscall ?? '';
  }

  countCpu(): void {
    for (const thread of this.#threads) this.#look(thread);
  }

  /** Returns `'again'` if a thread has run, and may sleep again by now. A thread that the tracer has parked is left out. */
  prove(): boolean | 'again' {
    if (this.#terminals.isFeeding) return false;
    const threads = [...this.#threads].filter(({ halt }) => halt !== 'parked');
    if (!threads.every((thread) => this.#isFoundAsleep(thread))) return false;
    this.#terminals.flush();
    // A thread that another processor has yet to pick up still shows its system call. Only its state tells.
    const woken = threads.filter((thread) => !this.#isInSleepingState(thread) || !this.#look(thread).syscall);
    for (const thread of woken) this.forget(thread);
    return woken.length === 0 || 'again';
  }

  #look(thread: TracedThread): Sighting {
    const counters = thread.status('schedstat');
    const last = this.#sightings.get(thread);
    if (last?.counters === counters) return last;
    const [ranNs = 0, queuedNs = 0] = counters.split(' ').map(Number);
    const [lastRanNs = 0, lastQueuedNs = 0] = last?.counters.split(' ').map(Number) ?? [];
    this.cpuMs += Math.max(ranNs - lastRanNs, 0) / 1e6;
    this.queuedMs += Math.max(queuedNs - lastQueuedNs, 0) / 1e6;
    const sighting = { counters, syscall: undefined };
    this.#sightings.set(thread, sighting);
    return sighting;
  }

  #isFoundAsleep(thread: TracedThread): boolean {
    if (this.#sightings.get(thread)?.syscall) return true;
    const sighting = this.#look(thread);
    const syscall = syscallOf(thread);
    if (!syscall || !this.#isInSleepingState(thread)) return false;
    sighting.syscall = syscall;
    return true;
  }

  /** The first thread of a process stays as a zombie while the others run on. */
  #isInSleepingState(thread: TracedThread): boolean {
    const stat = thread.status('stat');
    const state = stat[stat.lastIndexOf(')') + 2];
    if (state === 'S' || (state === 't' && thread.halt === 'stopped')) return true;
    const isSibling = (other: TracedThread): boolean => other !== thread && other.process === thread.process;
    return state === 'Z' && thread.id === thread.process.pid && [...this.#threads].some(isSibling);
  }
}
