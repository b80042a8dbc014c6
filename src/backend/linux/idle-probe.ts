// Tells from /proc whether a program is computing, or provably has nothing to do. In invalidate, it proves nothing.
import { now } from '../../support/clock.js';
import type { LinuxProcessTree } from '../processes/process-tree.js';
import { canSignal, listIds, readStat, readText } from './proc.js';
import { sleeperAt, wakeTime } from './syscalls.js';

/** `busy`: a thread runs or waits for a CPU or a disk. `idle`: none will run within the horizon. */
export type Activity = 'busy' | 'idle' | 'unknown';

interface Thread {
  /** Its scheduler counters, which change whenever it has run. */
  readonly counters: string;
  /** It has run since this time, so its present sleep began no earlier. */
  readonly since: number;
  lookedAt: number;
  /** Worked out once for each sleep. */
  wakes?: number | undefined;
}

const SIGALRM = 1 << 13;
const SIGVTALRM = 1 << 25;

/**
 * Whether the kernel keeps scheduler statistics. Without them, all three counters are 0. The run time alone does not
 * tell: on some virtual machines it is 0 for a thread that has run only briefly.
 */
function hasStatistics(counters: string): boolean {
  const timesScheduled = Number(counters.split(' ')[2]);
  return timesScheduled > 0;
}

export class IdleProbe {
  /** The processor time that the program has been seen to use, in ms. */
  cpu: number = 0;
  readonly #tree: LinuxProcessTree;
  readonly #root: number;
  readonly #device: string;
  readonly #threads = new Map<string, Thread>();
  #folders: string[] | undefined;
  /** A thread that is not yet known started after this time. */
  #listedAt: number;

  constructor(tree: LinuxProcessTree, root: number, device: string, forkedAt: number) {
    this.#tree = tree;
    this.#root = root;
    this.#device = device;
    this.#listedAt = forkedAt;
  }

  /**
   * Reads every thread's counters, and then goes round again. A thread that now sleeps with the same counters slept all
   * the while, so between the rounds all slept, and none is left to wake another. Without a `horizon`, only `busy` is
   * told apart.
   */
  sample(horizon?: number): Activity {
    const known = this.#folders;
    const folders = this.#list();
    if (folders?.length === 0) return 'unknown';
    const activity = folders ? this.#judge(folders, horizon) : 'busy';
    // A new pid is counted a moment before it can be listed, so a list is whole only if no thread was at work.
    if (activity === 'busy' && this.#folders !== known) this.#tree.invalidate();
    return activity;
  }

  #judge(folders: readonly string[], horizon: number | undefined): Activity {
    const threads = folders.map((folder) => this.#look(folder));
    let isUnderstood = horizon !== undefined;
    for (const [index, folder] of folders.entries()) {
      const thread = threads[index]!;
      const stat = readStat(folder);
      if (!stat || stat.state === 'Z') this.#folders = undefined;
      if (!stat || 'RD'.includes(stat.state) || (stat.state === 'Z' && stat.threads === 1)) return 'busy';
      // A program that catches SIGALRM, and not simply every signal, probably has an alarm set, which /proc hides.
      isUnderstood &&=
        stat.state === 'S' && hasStatistics(thread.counters) && (stat.caught & (SIGALRM | SIGVTALRM)) !== SIGALRM;
      if (isUnderstood) {
        thread.wakes ??= wakeTime(readText(`${folder}/syscall`) ?? '', sleeperAt(folder, this.#device, thread.since));
        isUnderstood = thread.wakes !== undefined && thread.wakes > now() + horizon!;
      }
      // The counters come last, to catch a thread that woke another and slept again behind our back.
      if ((readText(`${folder}/schedstat`) ?? '') !== thread.counters) return 'busy';
    }
    if (String(this.#list()) !== String(folders)) return 'busy';
    return isUnderstood ? 'idle' : 'unknown';
  }

  #look(folder: string): Thread {
    const known = this.#threads.get(folder)!;
    const lookedAt = now();
    const counters = readText(`${folder}/schedstat`) ?? '';
    if (counters === known.counters) return Object.assign(known, { lookedAt });
    this.cpu += (parseInt(counters) - parseInt(known.counters) || 0) / 1e6;
    const thread = { counters, since: known.lookedAt, lookedAt };
    this.#threads.set(folder, thread);
    return thread;
  }

  /** Every thread's folder: none if a process is hidden from us, and undefined once the program has exited. */
  #list(): string[] | undefined {
    if (this.#folders && this.#tree.isCurrent) return this.#folders;
    const since = this.#listedAt;
    const listedAt = now();
    const pids = this.#tree.members();
    if (!pids.includes(this.#root)) return undefined;
    this.#listedAt = listedAt;
    const threadsOfEach = pids.map((pid) =>
      listIds(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`),
    );
    if (pids.some((pid, index) => threadsOfEach[index]?.length === 0 && canSignal(pid))) {
      this.#folders = undefined;
      return [];
    }
    const folders = new Set(threadsOfEach.flat());
    for (const folder of this.#threads.keys()) if (!folders.has(folder)) this.#threads.delete(folder);
    for (const folder of folders)
      if (!this.#threads.has(folder)) this.#threads.set(folder, { counters: '', since, lookedAt: since });
    return (this.#folders = [...folders]);
  }
}
