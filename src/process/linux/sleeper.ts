// Implements `Sleeper` for a real thread, by reading its folder in /proc.
import { runInNewContext } from 'node:vm';
import { now } from '../../support/clock.js';
import { readBytes, readLink, readText } from './proc.js';
import { MONOTONIC, REALTIME, type Sleeper } from './syscalls.js';
import type { UnixSockets } from './unix-sockets.js';
import { AWAITS_ALARM, earliest, includesAlarm, type Wake, type WakeSource } from './wake-sources.js';

/** The terminal that a thread runs on. */
export interface TerminalOfThread {
  readonly device: string;
  /** How long a read of it waits, or why that is not known. */
  readonly readTimeoutMs: number | WakeSource;
}
const UNREADABLE = { reason: 'waits on a descriptor that cannot be read' };
/** Text longer than this may have been truncated by `readText`. */
const LONGEST_FDINFO = 8000;

/** A `Date` that no fake timers have replaced. */
let realDate: DateConstructor | undefined;

/** When a timerfd fires, from its entry in `fdinfo`. `readAt` is a time just before that was read. */
function timerEnd(info: string, readAt: number): Wake {
  const [, seconds, nanoseconds] = /^it_value: \((\d+), (\d+)\)/m.exec(info) ?? [];
  if (seconds === undefined) return UNREADABLE;
  const leftMs = Number(seconds) * 1000 + Number(nanoseconds) / 1e6;
  if (leftMs > 0) return readAt + leftMs;
  // A timer that is just firing also has no time left, so it looks the same as one that is not set.
  return { reason: 'waits on a timerfd' };
}

export class ThreadSleeper implements Sleeper {
  readonly arch: NodeJS.Architecture = process.arch;
  readonly since: number;
  /** Whether it sleeps on something that another thread can change without waking it, such as an epoll set. */
  dependsOnOthers: boolean = false;
  readonly #folder: string;
  readonly #terminal: TerminalOfThread;
  readonly #sockets: UnixSockets;

  constructor(folder: string, since: number, terminal: TerminalOfThread, sockets: UnixSockets) {
    this.#folder = folder;
    this.since = since;
    this.#terminal = terminal;
    this.#sockets = sockets;
  }

  memory(address: bigint, length: number): Buffer | undefined {
    const bytes = readBytes(`${this.#folder}/mem`, length, address);
    return bytes?.length === length ? bytes : undefined;
  }

  readyAt(fd: number, target: string | undefined = this.#targetOf(fd)): Wake {
    if (target === undefined) return UNREADABLE;
    if (this.#isTerminal(target) || /^(?:pipe:|anon_inode:\[(?:eventfd|pidfd)\])/.test(target)) return Infinity;
    const socket = /^socket:\[(\d+)\]$/.exec(target)?.[1];
    if (socket) return this.#sockets.wakeSourceAt(this.#folder, socket) ?? Infinity;
    const kind = /^anon_inode:\[?(\w+)/.exec(target)?.[1];
    return kind ? this.#kernelObjectReadyAt(fd, kind) : { reason: `waits on ${target}` };
  }

  readTimeoutEnd(fd: number): Wake {
    const target = this.#targetOf(fd);
    if (target?.startsWith('socket:')) return { reason: 'reads a socket, which may have a timeout of its own' };
    if (!this.#isTerminal(target)) return Infinity;
    const { readTimeoutMs } = this.#terminal;
    return typeof readTimeoutMs === 'number' ? this.since + readTimeoutMs : readTimeoutMs;
  }

  clockOffset(clock: number): number | undefined {
    // The real-time clock moves against ours when a laptop sleeps.
    if (clock === REALTIME) {
      realDate ??= runInNewContext('Date') as DateConstructor;
      return now() - realDate.now() - 1;
    }
    // Fake timers replace hrtime, and their replacement has a `clock` property.
    const canRead = clock === MONOTONIC && !('clock' in process.hrtime);
    return canRead ? now() - Number(process.hrtime.bigint()) / 1e6 : undefined;
  }

  #targetOf(fd: number): string | undefined {
    return readLink(`${this.#folder}/fd/${fd}`);
  }

  #isTerminal(target: string | undefined): boolean {
    return target === this.#terminal.device || target === '/dev/tty';
  }

  #kernelObjectReadyAt(fd: number, kind: string): Wake {
    this.dependsOnOthers = true;
    const readAt = now();
    const info = readText(`${this.#folder}/fdinfo/${fd}`);
    if (info === undefined || info.length > LONGEST_FDINFO) return UNREADABLE;
    switch (kind) {
      case 'eventpoll':
        return earliest(
          Array.from(info.matchAll(/^tfd: *(\d+)/gm), ([, member]) => this.#memberReadyAt(Number(member))),
        );
      case 'timerfd':
        return timerEnd(info, readAt);
      case 'signalfd': {
        const lowSignals = /^sigmask:\s*\w*(\w{8})$/m.exec(info)?.[1];
        return lowSignals === undefined || includesAlarm(parseInt(lowSignals, 16)) ? AWAITS_ALARM : Infinity;
      }
      default:
        return { reason: `waits on ${kind}` };
    }
  }

  /** An epoll set may list a descriptor number that has since been reused for another set, or for the set itself. */
  #memberReadyAt(fd: number): Wake {
    const target = this.#targetOf(fd);
    const isSet = target === 'anon_inode:[eventpoll]';
    return isSet ? { reason: 'waits on one epoll set inside another' } : this.readyAt(fd, target);
  }
}
