// Uses /proc to tell whether a program is busy or provably idle. When in doubt, it never reports idle.
import { now } from '../../support/clock.js';
import type { Activity } from '../activity-probe.js';
import { isRunning, type LinuxProcessTree } from './linux-process-tree.js';
import { canSignal, describeThread, isOnlyRunnable, keepOpen, listIds, readStat, readText, type Stat } from './proc.js';
import { ThreadSleeper } from './sleeper.js';
import { wakeTime } from './syscalls.js';
import { readTimeoutIn } from './termios.js';
import { UnixSockets } from './unix-sockets.js';
import { caughtAlarm, posixTimer, type Wake, type WakeSource } from './wake-sources.js';

/** The terminal that a program runs on. */
export interface Line {
  readonly device: string;
  /** Its `struct termios`, unless the terminal has gone. */
  readTermios(): Promise<Buffer | undefined>;
}

interface Thread {
  readonly pid: number;
  /** Its folder in /proc. */
  readonly folder: string;
  /** Its scheduler counters, which change whenever it has run. */
  counters: string;
  /** The thread has run since this time, so its current sleep began no earlier. */
  ranAfter: number;
  lookedAt: number;
  /** Whether it has been seen asleep with these counters. */
  wasAsleep: boolean;
  /** Calculated once for each sleep. */
  wakesAt: Wake | undefined;
  /** The timeout of a read of the terminal. A program can change it whenever it runs, so it holds for one sleep. */
  readTimeoutMs: number | WakeSource;
  /** Whether `wakesAt` must be recalculated after any other thread has run. */
  dependsOnOthers: boolean;
  /** Its processor time, on a kernel without scheduler statistics. */
  coarseCpuMs: number;
}

/** The threads of a program, or why they cannot be listed: they are hidden, or a process has just exited. */
type ThreadList = readonly Thread[] | 'hidden' | 'exited';

export type Finding = Omit<Activity, 'cpuMs'>;

const BUSY: Finding = { state: 'busy' };
const NOT_ASKED: WakeSource = { reason: 'reads its terminal, whose settings have not been asked for' };
const NO_SETTINGS: WakeSource = { reason: 'reads its terminal, whose settings cannot be read' };
const NO_ADOPTION = 'This system does not let ttysnap adopt orphans, so one of them may be at work unseen.';

const readCounters = ({ folder }: Thread): string => readText(`${folder}/schedstat`) ?? '';

/**
 * Whether the kernel keeps scheduler statistics. Without them, all three counters are 0. The run time alone does not
 * tell: on some virtual machines it is 0 for a thread that has run only briefly.
 */
function hasStatistics(counters: string): boolean {
  const timesScheduled = Number(counters.slice(counters.lastIndexOf(' ') + 1));
  return timesScheduled > 0;
}

/** A process that has just died also counts as busy, since its exit has not been reported yet. */
const isAtWork = ({ state, threads }: Stat): boolean => 'RD'.includes(state) || (state === 'Z' && threads === 1);

function areSameThreads(before: readonly Thread[], after: ThreadList): boolean {
  if (typeof after === 'string' || after.length !== before.length) return false;
  return before.every((thread, index) => thread === after[index]);
}

let threadsKeptOpen: readonly Thread[] = [];

/** Only the program that was sampled last has its files open, so that many terminals need no more descriptors. */
function keepFilesOf(threads: readonly Thread[]): void {
  if (threads === threadsKeptOpen) return;
  threadsKeptOpen = threads;
  const paths = threads.flatMap(({ folder }) => [`${folder}/schedstat`, `${folder}/stat`]);
  keepOpen(paths.length > 0 ? ['/proc/loadavg', ...paths] : []);
}

export class ThreadWatcher {
  readonly #tree: LinuxProcessTree;
  readonly #needsProgram: boolean;
  readonly #line: Line;
  readonly #sockets: UnixSockets;
  #threads: readonly Thread[] = [];
  #isListValid: boolean = false;
  /** A thread that is not yet known started after this time. */
  #listedAt: number = now();
  #cpuMs: number = 0;

  /** With `needsProgram`, a program that has gone counts as busy, since its exit has not been reported yet. */
  constructor(tree: LinuxProcessTree, line: Line, { needsProgram }: { needsProgram: boolean }) {
    this.#tree = tree;
    this.#needsProgram = needsProgram;
    this.#line = line;
    this.#sockets = new UnixSockets(() => this.#pids);
  }

  /** The processor time that the program has been seen to use. */
  get cpuMs(): number {
    return this.#cpuMs;
  }

  /**
   * Reads every thread's counters in two passes. A thread that is asleep with unchanged counters slept the whole time.
   * If all did, they were all asleep at once between the passes, and none can wake another.
   */
  sample(horizonMs: number | undefined): Finding {
    const knownThreads = this.#threads;
    const threads = this.#list();
    if (threads === 'hidden') return { state: 'unknown', reason: 'The threads of the program are hidden in /proc.' };
    if (threads !== 'exited') keepFilesOf(threads);
    const finding = threads === 'exited' ? BUSY : this.#judge(threads, horizonMs);
    // A new pid is counted just before it can be listed, so a list is complete only if no thread was busy.
    const isListNew = this.#threads !== knownThreads || !this.#isListValid;
    if (finding === BUSY && isListNew) this.#tree.invalidate();
    return finding;
  }

  /**
   * A thread that reads the terminal counts as busy until this has found out whether that read times out. Returns
   * whether the last sample met such a thread.
   */
  async learnReadTimeout(): Promise<boolean> {
    const reader = this.#threads.find(({ wakesAt }) => wakesAt === NOT_ASKED);
    if (!reader) return false;
    const { counters } = reader;
    const termios = await this.#line.readTermios();
    // Another sample may have seen the thread run in the meantime.
    if (reader.counters !== counters) return true;
    reader.readTimeoutMs = termios ? (readTimeoutIn(termios)?.ms ?? Infinity) : NO_SETTINGS;
    reader.wakesAt = undefined;
    return true;
  }

  /** Closes the files that are kept open to speed up sampling. */
  release(): void {
    keepFilesOf([]);
  }

  get #pids(): number[] {
    return [...new Set(this.#threads.map(({ pid }) => pid))];
  }

  #judge(threads: readonly Thread[], horizonMs: number | undefined): Finding {
    for (const thread of threads) this.#updateCounters(thread);
    // A thread that has not run since it was seen asleep is still asleep, unless it is waiting for a CPU. That is good
    // enough for pacing keys, but is not proof: a thread throttled by a CPU quota is not counted as waiting.
    const isQuickSample = horizonMs === undefined && isOnlyRunnable();
    let reason: string | undefined;
    for (const thread of threads.filter(({ wasAsleep }) => !isQuickSample || !wasAsleep)) {
      const stat = readStat(thread.folder);
      if (!stat || stat.state === 'Z') this.#isListValid = false;
      if (stat && !hasStatistics(thread.counters)) this.#countCoarseCpu(thread, stat);
      if (!stat || isAtWork(stat)) return BUSY;
      const wakeSource = horizonMs === undefined || reason ? undefined : this.#wakeSourceAt(thread, stat, horizonMs);
      if (wakeSource === NOT_ASKED) return BUSY;
      if (wakeSource) reason = describeThread(thread.folder, wakeSource.reason);
      // Read the counters last, to catch a thread that woke another and went back to sleep in the meantime.
      if (readCounters(thread) !== thread.counters) return BUSY;
      thread.wasAsleep = hasStatistics(thread.counters);
    }
    if (!areSameThreads(threads, this.#list())) return BUSY;
    if (horizonMs !== undefined && !this.#tree.root?.adopts) reason ??= NO_ADOPTION;
    return horizonMs === undefined || reason ? { state: 'unknown', reason } : { state: 'idle' };
  }

  /** Why a thread may run within the horizon, if it may. */
  #wakeSourceAt(thread: Thread, stat: Stat, horizonMs: number): WakeSource | undefined {
    if (stat.state !== 'S') return { reason: 'is stopped' };
    if (!hasStatistics(thread.counters)) return { reason: 'runs on a kernel that keeps no scheduler statistics' };
    const isFirstOfProcess = thread.folder.endsWith(`/${thread.pid}`);
    const signalWakeSource = isFirstOfProcess ? (caughtAlarm(stat) ?? posixTimer(thread.pid)) : undefined;
    if (signalWakeSource) return signalWakeSource;
    if (thread.wakesAt === undefined) {
      const terminal = { device: this.#line.device, readTimeoutMs: thread.readTimeoutMs };
      const sleeper = new ThreadSleeper(thread.folder, thread.ranAfter, terminal, this.#sockets);
      thread.wakesAt = wakeTime(readText(`${thread.folder}/syscall`) ?? '', sleeper);
      thread.dependsOnOthers = sleeper.dependsOnOthers;
    }
    if (typeof thread.wakesAt !== 'number') return thread.wakesAt;
    const leftMs = thread.wakesAt - now();
    if (leftMs > horizonMs) return undefined;
    return {
      reason: leftMs > 0 ? `has a timer that is due in ${Math.ceil(leftMs)} ms` : 'has a timer that may be due now',
    };
  }

  #forgetSharedWakes(): void {
    for (const thread of this.#threads) {
      if (thread.dependsOnOthers) thread.wakesAt = undefined;
    }
  }

  #countCoarseCpu(thread: Thread, { cpuMs }: Stat): void {
    this.#cpuMs += cpuMs - thread.coarseCpuMs;
    thread.coarseCpuMs = cpuMs;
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
      thread.readTimeoutMs = NOT_ASKED;
      thread.wasAsleep = false;
      this.#forgetSharedWakes();
    }
    thread.lookedAt = lookedAt;
  }

  #list(): ThreadList {
    if (this.#isListValid && this.#tree.isCurrent) return this.#threads;
    const startedAfter = this.#listedAt;
    const listedAt = now();
    const { root } = this.#tree;
    const pids = this.#tree.members();
    if (!root || !pids) return 'exited';
    if (this.#needsProgram && !pids.includes(root.pid)) {
      if (!isRunning(root.pid)) return 'exited';
      // Some kernels list no children.
      pids.push(root.pid);
    }
    this.#listedAt = listedAt;

    const known = new Map(this.#threads.map((thread) => [thread.folder, thread]));
    const threads: Thread[] = [];
    for (const pid of pids) {
      const ids = listIds(`/proc/${pid}/task`);
      if (ids.length === 0) {
        this.#isListValid = false;
        return canSignal(pid) ? 'hidden' : 'exited';
      }
      for (const id of ids) {
        const folder = `/proc/${pid}/task/${id}`;
        const fresh = {
          pid,
          folder,
          counters: '',
          coarseCpuMs: 0,
          wasAsleep: false,
          dependsOnOthers: false,
          ranAfter: startedAfter,
          lookedAt: startedAfter,
          wakesAt: undefined,
          readTimeoutMs: NOT_ASKED,
        };
        threads.push(known.get(folder) ?? fresh);
      }
    }
    // A thread may have started, changed something and exited since the last listing.
    this.#forgetSharedWakes();
    this.#threads = threads;
    this.#isListValid = true;
    return threads;
  }
}
