import { execFileSync } from 'node:child_process';
import { platform } from '../../support/platform.js';
import type { ProcessTree } from './process-tree.js';

/** Asks `ps`, for Unix systems without /proc. On Windows it knows only the first process, whose tree taskkill ends. */
export class PortableProcessTree implements ProcessTree {
  readonly #tag: string;
  #findRoot: (() => number | undefined) | undefined;
  /** The pid and start time of each member seen so far, since an orphan cannot be found through its parent again. */
  readonly #known = new Set<string>();

  /** `findRoot` gives the pid of the first process for as long as that is certain to be ours. */
  constructor(tag: string, findRoot?: () => number | undefined) {
    this.#tag = tag;
    this.#findRoot = findRoot;
  }

  rootExited(): void {
    this.#findRoot = undefined;
  }

  members(): number[] {
    const root = this.#findRoot?.();
    const members = new Set(root ? [root] : []);
    const processes = platform().isWindows ? [] : listWithPs();
    for (const { pid, identity, line } of processes) {
      if ((line.includes(this.#tag) || this.#known.has(identity)) && pid !== process.pid) members.add(pid);
    }
    for (const member of members) for (const { pid, parent } of processes) if (parent === member) members.add(pid);
    for (const { pid, identity } of processes) if (members.has(pid)) this.#known.add(identity);
    return [...members];
  }
}

/** Each live process, with a line that holds its environment. */
function listWithPs(): { pid: number; parent: number; identity: string; line: string }[] {
  try {
    const table = execFileSync('ps', ['axeww', '-o', 'pid=,ppid=,stat=,lstart=,command='], {
      encoding: 'latin1',
      maxBuffer: 2 ** 28,
    });
    return Array.from(table.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.{24}).*/gm), ([line, pid, parent, started]) => ({
      identity: `${pid} ${started}`,
      pid: Number(pid),
      parent: Number(parent),
      line,
    }));
  } catch {
    return [];
  }
}
