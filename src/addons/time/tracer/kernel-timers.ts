// Alarms, timerfds and POSIX timers. The kernel never sets them. When one is due, the tracer does what the kernel would.
import { constants } from 'node:os';
import { MONOTONIC, REALTIME, TIMER_IS_ABSOLUTE } from '../../../process/linux/syscalls.js';
import { readText } from '../../../process/linux/proc.js';
import { sendSignal } from '../../../process/cleanup/cleanup.js';
import type { Call } from './call.js';
import type { Trap } from './filter.js';
import {
  BORROWING_IS_REFUSED,
  errnoNow,
  ioctl,
  setTimerfd,
  syscallWithFourth,
  syscallWithThird,
  withBorrowed,
} from './libc.js';
import { isVirtualClock, type Timeline, type Timer, toMs, toNs } from './timeline.js';
import { encodeTime, NS_PER_SECOND, TIME_BYTES, type TimeForm, type TracedProcess } from './tracee.js';

const SYS = {
  getitimer: 36,
  alarm: 37,
  setitimer: 38,
  queueToProcess: 129,
  timerSettime: 223,
  timerGettime: 224,
  timerDelete: 226,
  timerfdSettime: 286,
  timerfdGettime: 287,
  queueToThread: 297,
};
const IS_REAL_ITIMER = [{ arg: 0, oneOf: [0] }];
const TFD_IOC_SET_TICKS = 0x4008_5400;
const SI_TIMER = -2;
const SIGINFO = { signal: 0, code: 8, timer: 16, overrun: 20, value: 24, bytes: 128 };

/** A timer as the program knows it. */
interface Device {
  /** It starts with a pid, unless the timer outlives the process that has set it. */
  readonly key: string;
  readonly clock: number;
  /** `count` is how often it has expired. Returns false if it no longer exists. */
  expire(count: number): boolean;
}

interface Setting {
  readonly timer: Timer;
  readonly dueMs: number;
  readonly everyMs: number;
}

function alarmOf({ pid }: TracedProcess): Device {
  function expire(): true {
    sendSignal(pid, 'SIGALRM');
    return true;
  }
  return { key: `${pid} alarm`, clock: MONOTONIC, expire };
}

function posixTimerOf({ pid }: TracedProcess, id: number): Device | undefined {
  const pattern = new RegExp(`^ID: ${id}\nsignal: (\\d+)/(\\w+)\nnotify: (\\w+)/(\\w+)\\.(\\d+)\nClockID: (\\S+)`, 'm');
  const [, signal, value, manner, receiver, target, clock] = pattern.exec(readText(`/proc/${pid}/timers`) ?? '') ?? [];
  if (clock === undefined) return undefined;
  function expire(count: number): true {
    const info = Buffer.alloc(SIGINFO.bytes);
    info.writeInt32LE(Number(signal), SIGINFO.signal);
    info.writeInt32LE(SI_TIMER, SIGINFO.code);
    info.writeInt32LE(id, SIGINFO.timer);
    info.writeInt32LE(count - 1, SIGINFO.overrun);
    info.writeBigUInt64LE(BigInt(`0x${value}`), SIGINFO.value);
    if (manner === 'none') return true;
    if (receiver === 'tid') syscallWithFourth(SYS.queueToThread, pid, Number(target), Number(signal), info);
    else syscallWithThird(SYS.queueToProcess, pid, Number(signal), info);
    return true;
  }
  return { key: `${pid} timer ${id}`, clock: Number(clock), expire };
}

/** A timerfd that is not set still keeps an interval. That holds a label, which stays with it through `dup` and `fork`. */
function readTimerfd(pid: number, fd: number): { clock: number; ticks: number; label: number } | undefined {
  const info = readText(`/proc/${pid}/fdinfo/${fd}`) ?? '';
  const [, clock, ticks, label] = /^clockid:\s*(\d+)\nticks:\s*(\d+)$[^]*^it_interval: \((\d+)/m.exec(info) ?? [];
  return label === undefined ? undefined : { clock: Number(clock), ticks: Number(ticks), label: Number(label) };
}

/** Unsets a timerfd, and labels it. Returns false if this kernel cannot make it tick, which it shows by another error. */
function takeOver(fd: number, label: number): boolean {
  ioctl(fd, TFD_IOC_SET_TICKS, BigInt64Array.of(0n));
  if (errnoNow() !== constants.errno.EINVAL) return false;
  return setTimerfd(fd, 0, BigInt64Array.of(BigInt(label), 0n, 0n, 0n), null) === 0;
}

export class KernelTimers {
  readonly traps: readonly Trap[] = [
    { number: SYS.alarm, handle: (call) => this.#alarm(call) },
    {
      number: SYS.setitimer,
      when: IS_REAL_ITIMER,
      handle: (call) => this.#set(call, alarmOf(call.process), 'timeval'),
    },
    {
      number: SYS.getitimer,
      when: IS_REAL_ITIMER,
      handle: (call) => this.#get(call, alarmOf(call.process), 'timeval'),
    },
    { number: SYS.timerSettime, handle: (call) => this.#setPosixTimer(call) },
    {
      number: SYS.timerGettime,
      handle: (call) => this.#get(call, posixTimerOf(call.process, call.int(0)), 'timespec'),
    },
    { number: SYS.timerDelete, handle: (call) => this.#delete(call) },
    { number: SYS.timerfdSettime, handle: (call) => this.#setTimerfd(call) },
    { number: SYS.timerfdGettime, handle: (call) => this.#getTimerfd(call) },
  ];
  readonly #timeline: Timeline;
  readonly #processes: ReadonlySet<TracedProcess>;
  readonly #settings = new Map<string, Setting>();
  #lastLabel: number = 0;

  constructor(timeline: Timeline, processes: ReadonlySet<TracedProcess>) {
    this.#timeline = timeline;
    this.#processes = processes;
  }

  /** An alarm outlasts an exec, and a POSIX timer does not. */
  forget({ pid }: TracedProcess, reason: 'exec' | 'exit'): void {
    const prefix = reason === 'exec' ? `${pid} timer ` : `${pid} `;
    for (const key of this.#settings.keys()) if (key.startsWith(prefix)) this.#disarm(key);
  }

  #disarm(key: string): void {
    this.#timeline.cancel(this.#settings.get(key)?.timer);
    this.#settings.delete(key);
  }

  #arm(device: Device, dueMs: number, everyMs: number): void {
    const timer = this.#timeline.add(dueMs, () => {
      const count = everyMs > 0 ? Math.max(Math.floor((this.#timeline.nowMs - dueMs) / everyMs), 0) + 1 : 1;
      this.#settings.delete(device.key);
      if (device.expire(count) && everyMs > 0) this.#arm(device, dueMs + count * everyMs, everyMs);
    });
    this.#settings.set(device.key, { timer, dueMs, everyMs });
  }

  #leftMs({ key }: Device): number {
    const setting = this.#settings.get(key);
    return setting ? Math.max(setting.dueMs - this.#timeline.nowMs, 0.001) : 0;
  }

  /** Writes a `struct itimerval` or `itimerspec`: the interval, and then the time left. */
  #tell({ process }: Call, address: number, device: Device, form: TimeForm): void {
    if (address === 0) return;
    process.write(address, encodeTime(toNs(this.#settings.get(device.key)?.everyMs ?? 0), form));
    process.write(address + TIME_BYTES, encodeTime(toNs(this.#leftMs(device)), form));
  }

  #get(call: Call, device: Device | undefined, form: TimeForm): boolean {
    if (!device || !isVirtualClock(device.clock)) return false;
    this.#tell(call, call.word(1), device, form);
    call.answer(0);
    return true;
  }

  /** `setitimer` has no flags, so its other arguments come one place earlier. */
  #set(call: Call, device: Device, form: TimeForm): boolean {
    const hasFlags = form === 'timespec';
    const newAt = call.word(hasFlags ? 2 : 1);
    const every = newAt === 0 ? 0n : call.process.readTime(newAt, form);
    const first = newAt === 0 ? 0n : call.process.readTime(newAt + TIME_BYTES, form);
    if (every === undefined || first === undefined) {
      call.answer(-constants.errno.EINVAL);
      return true;
    }
    this.#tell(call, call.word(hasFlags ? 3 : 2), device, form);
    this.#disarm(device.key);
    const isAbsolute = hasFlags && (call.int(1) & TIMER_IS_ABSOLUTE) !== 0;
    const dueMs = isAbsolute ? this.#timeline.timeOf(device.clock, first) : this.#timeline.nowMs + toMs(first);
    if (first > 0n) this.#arm(device, dueMs, toMs(every));
    call.answer(0);
    return true;
  }

  #alarm(call: Call): true {
    const device = alarmOf(call.process);
    const leftMs = this.#leftMs(device);
    const seconds = call.int(0) >>> 0;
    this.#disarm(device.key);
    if (seconds > 0) this.#arm(device, this.#timeline.nowMs + seconds * 1000, 0);
    call.answer(leftMs > 0 ? Math.max(Math.round(leftMs / 1000), 1) : 0);
    return true;
  }

  #delete(call: Call): false {
    this.#disarm(`${call.process.pid} timer ${call.int(0)}`);
    return false;
  }

  #setPosixTimer(call: Call): boolean {
    const device = posixTimerOf(call.process, call.int(0));
    if (device) return isVirtualClock(device.clock) && this.#set(call, device, 'timespec');
    return this.#leaveToKernel(call, undefined, 'has a POSIX timer, which this kernel does not list');
  }

  #getTimerfd(call: Call): boolean {
    const found = readTimerfd(call.process.pid, call.int(0));
    return found !== undefined && !call.process.obstacle && this.#get(call, this.#timerfd(call, found), 'timespec');
  }

  #setTimerfd(call: Call): boolean {
    const { pid } = call.process;
    const found = readTimerfd(pid, call.int(0));
    if (!found) return false;
    if (found.label === 0) this.#lastLabel++;
    const label = found.label || this.#lastLabel;
    if (withBorrowed(pid, call.int(0), (copy) => takeOver(copy, label)) !== true) {
      return this.#leaveToKernel(call, found.clock, `has a timerfd, ${BORROWING_IS_REFUSED}`);
    }
    return this.#set(call, this.#timerfd(call, { ...found, label }), 'timespec');
  }

  #timerfd(call: Call, { clock, label }: { clock: number; label: number }): Device {
    const tick = (pid: number, fd: number, count: number): boolean => {
      const found = readTimerfd(pid, fd);
      if (found?.label !== label) return false;
      withBorrowed(pid, fd, (copy) => ioctl(copy, TFD_IOC_SET_TICKS, BigInt64Array.of(BigInt(found.ticks + count))));
      return true;
    };
    const tickAnywhere = (count: number): boolean =>
      [...this.#processes].some((process) => process.descriptors().some(({ fd }) => tick(process.pid, fd, count)));
    const expire = (count: number): boolean => tick(call.process.pid, call.int(0), count) || tickAnywhere(count);
    return { key: `timerfd ${label}`, clock, expire };
  }

  /** The timer then runs in real time. A reading of the program's clock means nothing there, so it becomes a duration. */
  #leaveToKernel(call: Call, clock: number | undefined, reason: string): boolean {
    const { process, thread } = call;
    process.obstacle ??= thread.describe(reason);
    const every = process.read(call.word(2), TIME_BYTES);
    const first = process.readTime(call.word(2) + TIME_BYTES, 'timespec');
    if ((call.int(1) & TIMER_IS_ABSOLUTE) === 0 || !every || !first) return false;
    // Without the clock's id, only a date is as late as this.
    const isDate = first > 1_000_000_000n * NS_PER_SECOND;
    const left = first - this.#timeline.read(clock ?? (isDate ? REALTIME : MONOTONIC));
    process.write(call.scratchAt, every);
    process.write(call.scratchAt + TIME_BYTES, encodeTime(left > 0n ? left : 1n, 'timespec'));
    call.follow({ args: { 1: 0, 2: call.scratchAt } }, (result) => result);
    return true;
  }
}
