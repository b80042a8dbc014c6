import { readFileSync } from 'node:fs';
import { now } from '../../support/clock.js';
import type { ProcessTree } from '../processes/process-tree.js';
import { canSignal, isLive, listIds, MS_PER_TICK, readStat, readText, type Stat } from './proc.js';

/** Pids take far longer than this to come round again. */
const PID_REUSE_SAFE_MS = 2000;

/** The last pid that the kernel gave out. */
const lastPid = (): string | undefined => readText('/proc/loadavg')?.split(' ')[4];

/** Reads only processes that are new since the last scan, so that the cost does not grow with the machine. */
export class LinuxProcessTree implements ProcessTree {
  readonly #tag: string;
  /** Each member's start time. */
  readonly #members = new Map<number, number>();
  #strangers = new Set<number>();
  #lastPid = lastPid();
  #countsPids: boolean = false;
  #scannedAt: number = now();
  #hasScanned: boolean = false;
  #session: number | undefined;
  #started: number = 0;
  #adoptedAt: number = 0;
  /** The first process, for as long as it is our own child and has not been reaped. Its pid cannot go to a stranger. */
  #child: number | undefined;

  /** Make it just before the fork. */
  constructor(tag: string) {
    this.#tag = tag;
  }

  /** Names the first process, and gives its start time. The watchdog, which comes late, passes that time back. */
  adopt(pid: number, started?: number): number {
    const stat = readStat(`/proc/${pid}`);
    this.#adoptedAt = now();
    this.#started = started ?? stat?.started ?? 0;
    if (started === undefined) {
      this.#child = pid;
      this.#noteStrangers(pid);
    }
    if (!stat || stat.started === this.#started) this.#session = pid;
    this.#members.set(pid, this.#started);
    return this.#started;
  }

  /** Any process whose pid was not given out since the fork is older than the program. It boots meanwhile. */
  #noteStrangers(root: number): void {
    const pids = listIds('/proc');
    const before = Number(this.#lastPid);
    const after = Number(lastPid());
    this.#countsPids = before < root && root <= after;
    if (this.#countsPids) this.#strangers = new Set(pids.filter((pid) => pid <= before || pid > after));
  }

  /** Whether no process or thread has been started, anywhere on the machine, since the last scan. */
  get isCurrent(): boolean {
    return this.#countsPids && now() - this.#scannedAt <= PID_REUSE_SAFE_MS && lastPid() === this.#lastPid;
  }

  /** Makes the next scan a full one. */
  invalidate(): void {
    this.#lastPid = undefined;
  }

  startedBy(pid: number): number | undefined {
    const started = this.#members.get(pid);
    return started === undefined ? undefined : this.#adoptedAt + (started - this.#started + 1) * MS_PER_TICK;
  }

  rootExited(): void {
    this.#members.delete(this.#child ?? 0);
    this.#child = undefined;
    this.members();
  }

  members(): number[] {
    const counter = lastPid();
    let inSession = false;
    for (const [pid, started] of this.#members) {
      const stat = readStat(`/proc/${pid}`);
      if (this.#isStillThere(pid, started, stat)) inSession ||= !stat || stat.session === this.#session;
      else this.#members.delete(pid);
    }
    if (now() - this.#scannedAt > PID_REUSE_SAFE_MS) this.#strangers.clear();
    if (!this.#countsPids || counter !== this.#lastPid) {
      this.#lastPid = counter;
      inSession = this.#findNew() || inSession;
    }
    this.#scannedAt = now();
    this.#hasScanned = true;
    if (this.#child === undefined && !inSession) this.#session = undefined;
    return [...this.#members.keys()];
  }

  /** A process whose status cannot be read, for lack of a descriptor or under `hidepid`, is not dead for that. */
  #isStillThere(pid: number, started: number, stat: Stat | undefined): boolean {
    const isChild = pid === this.#child;
    if (stat) return isLive(stat) && (isChild || stat.started === started);
    // Without a start time to compare, only a recent scan proves that the pid has not gone to a stranger.
    const isKnownToBeOurs = isChild || (this.#hasScanned && now() - this.#scannedAt <= PID_REUSE_SAFE_MS);
    return isKnownToBeOurs && canSignal(pid);
  }

  /** Tells whether a new member is in the terminal's session. */
  #findNew(): boolean {
    const pids = listIds('/proc');
    // The list always holds this process, unless it could not be read.
    if (pids.length === 0) this.invalidate();
    this.#strangers = new Set(pids.filter((pid) => this.#strangers.has(pid)));
    const fresh = pids
      .filter((pid) => !this.#strangers.has(pid) && !this.#members.has(pid))
      .flatMap((pid) => {
        const stat = readStat(`/proc/${pid}`);
        return stat ? [{ pid, ...stat }] : [];
      })
      .sort((a, b) => a.started - b.started);
    if (fresh.some(({ pid, started }) => pid === this.#session && started !== this.#started)) this.#session = undefined;
    let inSession = false;
    for (const stat of fresh) {
      const isOurs = this.#judge(stat.pid, stat);
      if (isOurs) this.#members.set(stat.pid, stat.started);
      else if (isOurs === false) this.#strangers.add(stat.pid);
      else this.invalidate();
      inSession ||= isOurs === true && stat.session === this.#session;
    }
    return inSession;
  }

  /** Undefined for a process in the middle of an exec, whose environment reads as empty. */
  #judge(pid: number, stat: Stat): boolean | undefined {
    if (!isLive(stat) || stat.started < this.#started || pid === process.pid) return false;
    if (stat.session === this.#session || this.#members.has(stat.parent)) return true;
    // Our other children are other terminals, unless we are the init that adopts orphans.
    if (stat.parent === process.pid && process.pid !== 1) return false;
    try {
      const environment = readFileSync(`/proc/${pid}/environ`, 'latin1');
      return environment === '' && stat.session !== 0 ? undefined : environment.includes(this.#tag);
    } catch {
      return false;
    }
  }
}
