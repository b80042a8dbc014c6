// Tells from /proc whether a program is computing, or provably has nothing to do. In doubt, it proves nothing.
import { now } from '../support/clock.js';
import type { Family } from './family.js';
import { listIds, readStat, readText } from './proc.js';
import { sleeperAt, wakeTime } from './syscalls.js';

/** `busy`: a thread runs or waits for a CPU or a disk. `idle`: none will run within the horizon. */
export type Activity = 'busy' | 'idle' | 'unknown';

interface Thread {
  /** Its scheduler counters, which change whenever it has run. */
  readonly counters: string;
  /** It has run since this time, so its present sleep began no earlier. */
  readonly since: number;
  /** Worked out at most once for each sleep. Null if not understood. */
  wakes?: number | null;
}

const SIGALRM = 1 << 13;
const SIGVTALRM = 1 << 25;

export class IdleProbe {
  /** The processor time that the program has been seen to use, in ms. */
  cpu: number = 0;
  readonly #family: Family;
  readonly #root: number;
  readonly #device: string;
  #threads = new Map<string, Thread>();
  #lookedAt: number;

  constructor(family: Family, root: number, device: string, forkedAt: number) {
    this.#family = family;
    this.#root = root;
    this.#device = device;
    this.#lookedAt = forkedAt;
  }

  /**
   * Looks at every thread twice. One that slept both times with the same counters slept all the while, so there was
   * a moment at which all slept, and no thread is left to wake another. Without a `horizon`, only `busy` is told apart.
   */
  sample(horizon?: number): Activity {
    const folders = this.#folders();
    const [before, since] = [this.#threads, this.#lookedAt];
    this.#threads = new Map();
    this.#lookedAt = now();
    let isBusy = folders === undefined;
    let isUnderstood = horizon !== undefined;
    for (const folder of folders ?? []) {
      const counters = readText(`${folder}/schedstat`) ?? '';
      const stat = readStat(folder);
      const known = before.get(folder);
      this.#threads.set(folder, known?.counters === counters ? known : { counters, since });
      this.cpu += Math.max(parseInt(counters) - parseInt(known?.counters ?? counters) || 0, 0) / 1e6;
      isBusy ||= !stat || 'RD'.includes(stat.state);
      // A program that catches SIGALRM, and not simply every signal, probably has an alarm set, which /proc hides.
      isUnderstood &&=
        stat?.state === 'S' && /^[1-9]/.test(counters) && (stat.caught & (SIGALRM | SIGVTALRM)) !== SIGALRM;
    }
    if (isBusy) return 'busy';
    for (const [folder, thread] of this.#threads) {
      if (!isUnderstood) break;
      thread.wakes ??=
        wakeTime(readText(`${folder}/syscall`) ?? '', sleeperAt(folder, this.#device, thread.since)) ?? null;
      isUnderstood = thread.wakes !== null && thread.wakes > now() + horizon!;
    }
    // The second look also catches a thread that woke another and slept again behind the first look's back.
    for (const [folder, thread] of this.#threads) {
      const state = readStat(folder)?.state ?? 'R';
      if ('RD'.includes(state) || (readText(`${folder}/schedstat`) ?? '') !== thread.counters) return 'busy';
    }
    if (String(this.#folders()) !== String(folders)) return 'busy';
    return isUnderstood ? 'idle' : 'unknown';
  }

  /** Every thread's folder, or nothing when the program has exited and we are about to be told. */
  #folders(): string[] | undefined {
    const pids = this.#family.members();
    if (!pids.includes(this.#root)) return undefined;
    return pids.flatMap((pid) => listIds(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`));
  }
}
