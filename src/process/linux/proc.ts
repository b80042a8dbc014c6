// Reading Linux's /proc, where any file can vanish or be forbidden.
import { closeSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from 'node:fs';
import { itemAt } from '../../support/collections.js';
import { quote } from '../../support/text.js';

export const MS_PER_TICK = 10;

const scratch = Buffer.allocUnsafeSlow(8192);

const MOST_KEPT_OPEN = 64;
const keptOpen = new Map<string, number>();

/** Keeps these files open and closes the others. This makes a read on every key press several times cheaper. */
export function keepOpen(paths: readonly string[]): void {
  const wanted = new Set(paths.slice(0, MOST_KEPT_OPEN));
  for (const [path, fd] of keptOpen) {
    if (wanted.has(path)) continue;
    closeSync(fd);
    keptOpen.delete(path);
  }
  try {
    for (const path of wanted) {
      if (!keptOpen.has(path)) keptOpen.set(path, openSync(path, 'r'));
    }
  } catch {
    // The rest are opened at each read, like any other file.
  }
}

/** Up to 8 KB of a file, valid until the next read. */
export function readBytes(
  path: string,
  length: number = scratch.length,
  position: bigint | null = null,
): Buffer | undefined {
  let fd: number | undefined;
  try {
    const keptFd = keptOpen.get(path);
    if (keptFd !== undefined) return scratch.subarray(0, readSync(keptFd, scratch, 0, length, 0));
    fd = openSync(path, 'r');
    return scratch.subarray(0, readSync(fd, scratch, 0, length, position));
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

export function readText(path: string): string | undefined {
  return readBytes(path)?.toString('latin1');
}

/** Reads a file of any length. Returns `''` if it cannot be read. */
export function readWhole(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** A sentence about the thread whose folder is given. */
export function describeThread(folder: string, predicate: string): string {
  return `The thread ${quote(readText(`${folder}/comm`)?.trim() ?? '')} ${predicate}.`;
}

export function readLink(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** The numbered entries of a folder. */
export function listIds(path: string): number[] {
  try {
    return readdirSync(path).map(Number).filter(Number.isInteger);
  } catch {
    return [];
  }
}

/** Whether a process has a file open. Also true if its descriptors cannot be listed. */
export function hasOpen(pid: number, path: string): boolean {
  const descriptors = listIds(`/proc/${pid}/fd`);
  return descriptors.length === 0 || descriptors.some((fd) => readLink(`/proc/${pid}/fd/${fd}`) === path);
}

/** Can miss a process that is reparented during the walk. */
export function descendantsOf(pid: number): number[] {
  const lists = listIds(`/proc/${pid}/task`).map((id) => readWhole(`/proc/${pid}/task/${id}/children`));
  const children = (lists.join(' ').match(/\d+/g) ?? []).map(Number);
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}

/** Whether a signal of ours would reach this process. It needs no descriptor, and sees what `hidepid` hides. */
export function canSignal(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Whether the calling thread is the only one on the machine that is running or waiting for a CPU. */
export function isOnlyRunnable(): boolean {
  return readText('/proc/loadavg')?.includes(' 1/') === true;
}

export interface Stat {
  /** `R` running, `S` asleep, `D` waiting for a disk, `Z` dead, and so on. */
  readonly state: string;
  readonly threads: number;
  /** The processor time that it has used, to the nearest 10 ms. */
  readonly cpuMs: number;
  /** The start time. Together with the pid, it identifies a process uniquely. */
  readonly started: number;
  /** The signals that have a handler, with bit 0 for signal 1. */
  readonly caught: number;
}

/** The status of the process or thread whose folder is given. */
export function readStat(folder: string): Stat | undefined {
  const text = readText(`${folder}/stat`);
  if (!text) return undefined;
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ', 32);
  const at = (field: number): number => Number(fields[field - 3]);
  return {
    state: itemAt(fields, 0),
    threads: at(20),
    cpuMs: (at(14) + at(15)) * MS_PER_TICK,
    started: at(22),
    caught: at(34),
  };
}

/** A process whose first thread has ended shows as dead while its other threads run on. */
export function isLive(stat: Stat): boolean {
  return stat.state !== 'Z' || stat.threads > 1;
}
