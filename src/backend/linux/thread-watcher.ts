// Tells from /proc whether a program is computing, or provably has nothing to do. In doubt, it proves nothing.
import { now } from '../../support/clock.js';
import type { Activity } from '../activity-probe.js';
import type { LinuxProcessTree } from './linux-process-tree.js';
import { canSignal, listIds, readStat, readText, type Stat } from './proc.js';
import { sleeperAt, wakeTime } from './syscalls.js';

interface Thread {
  /** Its folder in /proc. */
  readonly folder: string;
  /** Its scheduler counters, which change whenever it has run. */
  counters: string;
  /** It has run since this time, so its present sleep began no earlier. */
  ranAfter: number;
  lookedAt: number;
  /** Worked out once for each sleep. */
  wakesAt: number | undefined;
}

/** The threads of a program, or why they cannot be listed. */
type ThreadList = readonly Thread[] | 'hidden' | 'exited';

const SIGALRM = 1 << 13;
const SIGVTALRM = 1 << 25;

const readCounters = ({ folder }: Thread): string => readText(`${folder}/schedstat`) ?? '';

/**
 * Whether the kernel keeps scheduler statistics. Without them, all three counters are 0. The run time alone does not
 * tell: on some virtual machines it is 0 for a thread that has run only briefly.
 */
function hasStatistics(counters: string): boolean {
  const timesScheduled = Number(counters.split(' ')[2]);
  return timesScheduled > 0;
}

/** A program that catches SIGALRM, and not simply every signal, probably has an alarm set, which /proc hides. */
const mayHaveAlarm = ({ caught }: Stat): boolean => (caught & (SIGALRM | SIGVTALRM)) === SIGALRM;

/** A process that has just died counts too, since its exit is yet to be told. */
const isAtWork = ({ state, threads }: Stat): boolean => 'RD'.includes(state) || (state === 'Z' && threads === 1);

function areSameThreads(before: readonly Thread[], after: ThreadList): boolean {
  if (typeof after === 'string' || after.length !== before.length) return false;
  return before.every((thread, index) => thread === after[index]);
}

export class ThreadWatcher {
  readonly #tree: LinuxProcessTree;
  readonly #rootPid: number;
  readonly #device: string;
  #threads: readonly Thread[] = [];
  #isListValid: boolean = false;
  /** A thread that is not yet known started after this time. */
  #listedAt: number;
  #cpuMs: number = 0;

  constructor(tree: LinuxProcessTree, rootPid: number, device: string, forkedAt: number) {
    this.#tree = tree;
    this.#rootPid = rootPid;
    this.#device = device;
    this.#listedAt = forkedAt;
  }

  /** The processor time that the program has been seen to use. */
  get cpuMs(): number {
    return this.#cpuMs;
  }

  /**
   * Reads every thread's counters, and then goes round again. A thread that now sleeps with the same counters slept all
   * the while, so between the rounds all slept, and none is left to wake another.
   */
  sample(horizonMs: number | undefined): Activity['state'] {
    const knownThreads = this.#threads;
    const threads = this.#list();
    if (threads === 'hidden') return 'unknown';
    const state = threads === 'exited' ? 'busy' : this.#judge(threads, horizonMs);
    // A new pid is counted a moment before it can be listed, so a list is whole only if no thread was at work.
    const isListNew = this.#threads !== knownThreads || !this.#isListValid;
    if (state === 'busy' && isListNew) this.#tree.invalidate();
    return state;
  }

  #judge(threads: readonly Thread[], horizonMs: number | undefined): Activity['state'] {
    for (const thread of threads) this.#updateCounters(thread);
    let isIdle = true;
    for (const thread of threads) {
      const stat = readStat(thread.folder);
      if (!stat || stat.state === 'Z') this.#isListValid = false;
      if (!stat || isAtWork(stat)) return 'busy';
      isIdle &&= horizonMs !== undefined && this.#sleepsThrough(thread, stat, horizonMs);
      // The counters come last, to catch a thread that woke another and slept again behind our back.
      if (readCounters(thread) !== thread.counters) return 'busy';
    }
    if (!areSameThreads(threads, this.#list())) return 'busy';
    return isIdle ? 'idle' : 'unknown';
  }

  #sleepsThrough(thread: Thread, stat: Stat, horizonMs: number): boolean {
    if (stat.state !== 'S' || !hasStatistics(thread.counters) || mayHaveAlarm(stat)) return false;
    const { folder, ranAfter } = thread;
    thread.wakesAt ??= wakeTime(readText(`${folder}/syscall`) ?? '', sleeperAt(folder, this.#device, ranAfter));
    return thread.wakesAt !== undefined && thread.wakesAt > now() + horizonMs;
  }

  #updateCounters(thread: Thread): void {
    const lookedAt = now();
    const counters = readCounters(thread);
    if (counters !== thread.counters) {
      const nanoseconds = parseInt(counters) - parseInt(thread.counters) || 0;
      this.#cpuMs += nanoseconds / 1e6;
      thread.counters = counters;
      thread.ranAfter = thread.lookedAt;
      thread.wakesAt = undefined;
    }
    thread.lookedAt = lookedAt;
  }

  #list(): ThreadList {
    if (this.#isListValid && this.#tree.isCurrent) return this.#threads;
    const startedAfter = this.#listedAt;
    const listedAt = now();
    const pids = this.#tree.members();
    if (!pids.includes(this.#rootPid)) return 'exited';
    this.#listedAt = listedAt;

    const known = new Map(this.#threads.map((thread) => [thread.folder, thread]));
    const threads: Thread[] = [];
    for (const pid of pids) {
      const ids = listIds(`/proc/${pid}/task`);
      if (ids.length === 0 && canSignal(pid)) {
        this.#isListValid = false;
        return 'hidden';
      }
      for (const id of ids) {
        const folder = `/proc/${pid}/task/${id}`;
        const fresh = { folder, counters: '', ranAfter: startedAfter, lookedAt: startedAfter, wakesAt: undefined };
        threads.push(known.get(folder) ?? fresh);
      }
    }
    this.#threads = threads;
    this.#isListValid = true;
    return threads;
  }
}
