import { spawnSync } from 'node:child_process';
import { platform } from '../../support/platform.js';
import { descendantsOf, isLive, listIds, readStat, readWhole } from '../linux/proc.js';
import { type Member, type Processes, sendSignal } from './cleanup.js';

function endWithTaskkill(pid: number): void {
  const { status } = spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true });
  // If taskkill fails, the children end when their console closes.
  if (status !== 0) sendSignal(pid, 'SIGKILL');
}

/** Lets no process react to the end of another. See `signal_together` in keeper.pl. */
function signalTogether(signal: NodeJS.Signals, parentsFirst: readonly Member[]): void {
  const childrenFirst = parentsFirst.toReversed();
  if (parentsFirst.length > 1) for (const { pid } of parentsFirst) sendSignal(pid, 'SIGSTOP');
  for (const { pid } of childrenFirst) sendSignal(pid, signal);
  for (const { pid } of childrenFirst) sendSignal(pid, 'SIGCONT');
}

/** Adds all descendants, and puts each parent before its children. */
function withDescendants(roots: readonly number[]): number[] {
  const families = roots.map((pid) => [pid, ...descendantsOf(pid)]);
  // An ancestor's family is larger than that of its descendant.
  const largestFirst = families.toSorted((one, other) => other.length - one.length);
  return [...new Set(largestFirst.flat())];
}

/** Processes that have no keeper: those on Windows, and the children of a mount on a Linux without Perl. */
export class UnkeptProcesses implements Processes {
  readonly #tag: string;
  readonly #findChildren: () => number[];
  /** The start time of each process found so far, since an orphan cannot be found through its parent again. */
  readonly #known = new Map<number, number>();
  readonly #hungUp = new Set<number>();

  /** `findChildren` returns our own children, for as long as their pids cannot have been reused. */
  constructor(tag: string, findChildren: () => number[]) {
    this.#tag = tag;
    this.#findChildren = findChildren;
  }

  async list(): Promise<Member[]> {
    const pids = new Set([...this.#findChildren(), ...(platform().isWindows ? [] : this.#searchProc())]);
    return Array.from(pids, (pid) => ({ pid }));
  }

  async hangUp(): Promise<Member[]> {
    if (platform().isWindows) return this.kill();
    const members = await this.list();
    const newMembers = members.filter(({ pid }) => !this.#hungUp.has(pid));
    for (const { pid } of newMembers) this.#hungUp.add(pid);
    signalTogether('SIGHUP', newMembers);
    return members;
  }

  async kill(): Promise<Member[]> {
    const members = await this.list();
    if (platform().isWindows) for (const { pid } of members) endWithTaskkill(pid);
    else signalTogether('SIGKILL', members);
    return members;
  }

  #searchProc(): number[] {
    const isMarked = (pid: number): boolean =>
      readWhole(`/proc/${pid}/environ`).includes(this.#tag) ||
      (this.#known.has(pid) && this.#known.get(pid) === readStat(`/proc/${pid}`)?.started);
    const roots = [...this.#findChildren(), ...listIds('/proc').filter(isMarked)];
    const live: number[] = [];
    for (const pid of withDescendants(roots)) {
      const stat = readStat(`/proc/${pid}`);
      if (!stat || !isLive(stat)) continue;
      this.#known.set(pid, stat.started);
      live.push(pid);
    }
    return live;
  }
}
