import { execFileSync } from 'node:child_process';
import { platform } from '../../support/platform.js';
import type { ProcessTree } from './process-tree.js';
import { performance } from 'node:perf_hooks';

interface ListedProcess {
  readonly pid: number;
  readonly parent: number;
  /** As a local date. */
  readonly started: string | undefined;
  readonly identity: string;
  /** It holds the environment. */
  readonly line: string;
}

/** Asks `ps`, for Unix systems without /proc. On Windows it knows only the first process, whose tree taskkill ends. */
export class PortableProcessTree implements ProcessTree {
  readonly #tag: string;
  #findRoot: (() => number | undefined) | undefined;
  /** The pid and start time of each member seen so far, since an orphan cannot be found through its parent again. */
  readonly #known = new Set<string>();
  #lastListing: readonly ListedProcess[] = [];

  /** `findRoot` gives the pid of the first process for as long as that is certain to be ours. */
  constructor(tag: string, findRoot?: () => number | undefined) {
    this.#tag = tag;
    this.#findRoot = findRoot;
  }

  rootExited(): void {
    this.#findRoot = undefined;
  }

  /** `ps` gives whole seconds. */
  startedBy(pid: number): number | undefined {
    const started = this.#lastListing.find((each) => each.pid === pid)?.started;
    return started === undefined ? undefined : Date.parse(started) + 1000 - performance.timeOrigin;
  }

  members(): number[] {
    const root = this.#findRoot?.();
    const members = new Set(root ? [root] : []);
    const processes = platform().isWindows ? [] : listWithPs();
    this.#lastListing = processes;
    for (const { pid, identity, line } of processes) {
      if ((line.includes(this.#tag) || this.#known.has(identity)) && pid !== process.pid) members.add(pid);
    }
    for (const member of members) for (const { pid, parent } of processes) if (parent === member) members.add(pid);
    for (const { pid, identity } of processes) if (members.has(pid)) this.#known.add(identity);
    return [...members];
  }
}

/** Each live process. */
function listWithPs(): ListedProcess[] {
  try {
    const table = execFileSync('ps', ['axeww', '-o', 'pid=,ppid=,stat=,lstart=,command='], {
      encoding: 'latin1',
      env: { ...process.env, LC_ALL: 'C' },
      maxBuffer: 2 ** 28,
    });
    return Array.from(table.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.{24}).*/gm), ([line, pid, parent, started]) => ({
      identity: `${pid} ${started}`,
      pid: Number(pid),
      parent: Number(parent),
      started,
      line,
    }));
  } catch {
    return [];
  }
}
