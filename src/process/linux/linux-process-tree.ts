import { now } from '../../support/clock.js';
import { canSignal, descendantsOf, isLive, readStat, readText } from './proc.js';

/** Pids take far longer than this to be reused. */
const PID_REUSE_SAFE_MS = 2000;
const MOST_WALKS = 4;

/** The last pid that the kernel gave out. */
const lastPid = (): number => Number(readText('/proc/loadavg')?.split(' ')[4]);

/** A program that has been started by a keeper. */
export interface Root {
  readonly keeperPid: number;
  readonly pid: number;
  /** Whether the keeper becomes the parent of each orphan. */
  readonly adopts: boolean;
}

/** If the status is unreadable (no free descriptor, or `hidepid`), the process may still be alive, so try signal 0. */
export function isRunning(pid: number): boolean {
  const stat = readStat(`/proc/${pid}`);
  return stat ? isLive(stat) : canSignal(pid);
}

/** The live descendants of a keeper. */
export class LinuxProcessTree {
  root: Root | undefined;
  readonly #lastPidBeforeFork: number = lastPid();
  /** The value of `lastPid()` at the last walk. */
  #lastPid: number | undefined;
  #walkedAt: number = 0;
  #walked: readonly number[] = [];

  /** Whether no process or thread has been started, anywhere on the machine, since the last walk. */
  get isCurrent(): boolean {
    return now() - this.#walkedAt <= PID_REUSE_SAFE_MS && lastPid() === this.#lastPid;
  }

  /** Whether the program is known, without a new walk, to have no process beside its own. */
  get isProgramAlone(): boolean {
    return this.root?.adopts === true && this.#walked.length === 1 && this.isCurrent;
  }

  /** Makes the last walk count as out of date. */
  invalidate(): void {
    this.#lastPid = undefined;
  }

  /** Returns undefined before the program starts, and while processes start and exit too fast to be listed. */
  members(): number[] | undefined {
    if (!this.root) return undefined;
    const counter = lastPid();
    // In some sandboxes, the pid counter never changes.
    const isCounting = this.#lastPidBeforeFork !== counter && this.root.pid <= counter;
    const pids = this.#walk(this.root.keeperPid);
    this.#lastPid = isCounting && pids ? counter : undefined;
    this.#walkedAt = now();
    this.#walked = pids ?? [];
    return pids?.filter(isRunning);
  }

  /** A process orphaned during one walk appears in the next, so two identical walks have missed nothing. */
  #walk(keeperPid: number): number[] | undefined {
    let before = descendantsOf(keeperPid);
    for (let walks = 1; walks < MOST_WALKS; walks++) {
      const after = descendantsOf(keeperPid);
      if (after.join() === before.join()) return after;
      before = after;
    }
    return undefined;
  }
}
