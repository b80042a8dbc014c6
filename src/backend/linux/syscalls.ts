// When a sleeping thread will wake by itself, from the system call that it sleeps in.
import { readlinkSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import { now } from '../../support/clock.js';
import { readBytes, readText } from './proc.js';

// prettier-ignore
const CALLS: Partial<Record<NodeJS.Architecture, Readonly<Record<string, string>>>> = {
  x64: {
    0: 'read', 19: 'read', 7: 'poll', 271: 'ppoll', 23: 'select', 270: 'pselect', 232: 'epoll', 281: 'epoll', 441: 'epoll2',
    202: 'futex', 35: 'nanosleep', 230: 'clock_nanosleep', 61: 'pause', 247: 'pause', 34: 'pause', 130: 'pause', 128: 'sigwait',
  },
  arm64: {
    63: 'read', 65: 'read', 73: 'ppoll', 72: 'pselect', 22: 'epoll', 441: 'epoll2',
    98: 'futex', 101: 'nanosleep', 115: 'clock_nanosleep', 260: 'pause', 95: 'pause', 133: 'pause', 137: 'sigwait',
  },
};

/** What a decoder may ask about the sleeping thread. Each gives undefined when it cannot tell. */
export interface Sleeper {
  readonly arch: NodeJS.Architecture;
  /** The earliest time at which the sleep can have begun. */
  readonly since: number;
  memory(address: bigint, length: number): Buffer | undefined;
  /** The descriptors in an epoll set. */
  watched(epoll: number): number[] | undefined;
  /** Whether only the terminal or the program's own processes can make a descriptor ready. */
  isInternal(fd: number): boolean;
  /** What to add to a time on one of the kernel's clocks to get one on ours. */
  clockOffset(clock: number): number | undefined;
}

const REALTIME = 0;
const MONOTONIC = 1;
const MOST_DESCRIPTORS = 256;

/** The earliest time at which the call in a `/proc/…/syscall` line times out: Infinity for never, undefined if unknown. */
export function wakeTime(line: string, sleeper: Sleeper): number | undefined {
  const [number, ...fields] = line.trim().split(' ');
  const call = CALLS[sleeper.arch]?.[number!];
  // A stack in the first 4 GB means a 32-bit program, whose calls have other numbers.
  if (!call || fields.length < 8 || BigInt(fields[6]!) < 2n ** 32n) return undefined;
  const args = fields.map(BigInt);
  const int = (index: number): number => Number(BigInt.asIntN(32, args[index]!));
  const inMs = (index: number): number => (int(index) < 0 ? Infinity : sleeper.since + int(index));
  const pointed = (index: number, base: number | undefined, perMs: number = 1e6): number | undefined => {
    if (args[index] === 0n) return Infinity;
    const time = sleeper.memory(args[index]!, 16);
    return time && base !== undefined
      ? base + Number(time.readBigInt64LE(0)) * 1000 + Number(time.readBigInt64LE(8)) / perMs
      : undefined;
  };
  const on = (fds: number[] | undefined, time: number | undefined): number | undefined =>
    fds?.every((fd) => fd < 0 || sleeper.isInternal(fd)) ? time : undefined;
  const polled = (): number[] | undefined => {
    if (int(1) === 0) return [];
    const list = int(1) <= MOST_DESCRIPTORS ? sleeper.memory(args[0]!, int(1) * 8) : undefined;
    return list && Array.from({ length: int(1) }, (_, index) => list.readInt32LE(index * 8));
  };
  const selected = (): number[] | undefined => {
    const fds: number[] = [];
    for (const address of args.slice(1, 4).filter((set) => set !== 0n && int(0) > 0)) {
      const bits = int(0) <= 1024 ? sleeper.memory(address, Math.ceil(int(0) / 8)) : undefined;
      if (!bits) return undefined;
      for (let fd = 0; fd < int(0); fd++) if (bits[fd >> 3]! & (1 << (fd & 7))) fds.push(fd);
    }
    return fds;
  };
  switch (call) {
    case 'read':
      return on([int(0)], Infinity);
    case 'poll':
      return on(polled(), inMs(2));
    case 'ppoll':
      return on(polled(), pointed(2, sleeper.since));
    case 'select':
    case 'pselect':
      return on(selected(), pointed(4, sleeper.since, call === 'select' ? 1e3 : 1e6));
    case 'epoll':
    case 'epoll2':
      return on(sleeper.watched(int(0)), call === 'epoll' ? inMs(3) : pointed(3, sleeper.since));
    case 'futex':
      if ((int(1) & 0x7f) === 0) return pointed(3, sleeper.since);
      return (int(1) & 0x7f) === 9 ? pointed(3, sleeper.clockOffset(int(1) & 0x100 ? REALTIME : MONOTONIC)) : undefined;
    case 'nanosleep':
      return pointed(0, sleeper.since);
    case 'clock_nanosleep':
      return pointed(2, int(1) & 1 ? sleeper.clockOffset(int(0)) : sleeper.since);
    case 'sigwait':
      return pointed(2, sleeper.since);
    default:
      return Infinity;
  }
}

/** A real thread, through its folder in /proc. */
export function sleeperAt(folder: string, device: string, since: number): Sleeper {
  return {
    arch: process.arch,
    since,
    memory(address, length) {
      const bytes = readBytes(`${folder}/mem`, length, address);
      return bytes?.length === length ? bytes : undefined;
    },
    watched(epoll) {
      const info = readText(`${folder}/fdinfo/${epoll}`);
      return info && info.length < 4000
        ? Array.from(info.matchAll(/^tfd: *(\d+)/gm), (match) => Number(match[1]))
        : undefined;
    },
    isInternal(fd) {
      try {
        const target = readlinkSync(`${folder}/fd/${fd}`);
        return target === device || /^(?:\/dev\/tty$|pipe:|anon_inode:\[(?:eventfd|signalfd|pidfd)\])/.test(target);
      } catch {
        return false;
      }
    },
    clockOffset(clock) {
      if (clock === REALTIME) return -performance.timeOrigin;
      // Fake timers replace hrtime, and mark their stand-in with its clock.
      return clock === MONOTONIC && !('clock' in process.hrtime)
        ? now() - Number(process.hrtime.bigint()) / 1e6
        : undefined;
    },
  };
}
