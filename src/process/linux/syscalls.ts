// Works out when a sleeping thread will wake by itself, from the system call that it is blocked in.
import { itemAt } from '../../support/collections.js';
import { AWAITS_ALARM, earliest, includesAlarm, type Wake } from './wake-sources.js';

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

/** What a decoder may ask about the sleeping thread. */
export interface Sleeper {
  readonly arch: NodeJS.Architecture;
  /** The earliest time at which the sleep can have begun. */
  readonly since: number;
  memory(address: bigint, length: number): Buffer | undefined;
  /**
   * When a descriptor becomes ready. Infinity if only the terminal or the program's own processes can make it ready.
   */
  readyAt(fd: number): Wake;
  /** When a read times out, as a terminal read does with `VTIME`. */
  readTimeoutEnd(fd: number): Wake;
  /** What to add to a time on one of the kernel's clocks to get one on ours. */
  clockOffset(clock: number): number | undefined;
}

export const REALTIME = 0;
export const MONOTONIC = 1;
const MOST_DESCRIPTORS = 256;
const MOST_SELECTED = 1024;
const POLL_ENTRY_BYTES = 8;
const FUTEX = { commandMask: 0x7f, wait: 0, waitBitset: 9, realtimeFlag: 0x100 };
export const TIMER_IS_ABSOLUTE = 1;
const NANOSECONDS_PER_MS = 1e6;
const MICROSECONDS_PER_MS = 1e3;

/** Typed access to the arguments of a system call. Times are on our clock, and Infinity means never. */
class CallArguments {
  readonly #values: readonly bigint[];
  readonly #sleeper: Sleeper;

  constructor(values: readonly bigint[], sleeper: Sleeper) {
    this.#values = values;
    this.#sleeper = sleeper;
  }

  integer(index: number): number {
    return Number(BigInt.asIntN(32, itemAt(this.#values, index)));
  }

  /** The end of a timeout that is given in milliseconds. */
  timeoutEnd(index: number): number {
    const ms = this.integer(index);
    return ms < 0 ? Infinity : this.#sleeper.since + ms;
  }

  /** The end of a duration that the argument points at. */
  durationEnd(index: number, unitsPerMs: number = NANOSECONDS_PER_MS): number | undefined {
    return this.#pointedTime(index, this.#sleeper.since, unitsPerMs);
  }

  /** A time on one of the kernel's clocks that the argument points at. */
  absoluteTime(index: number, clock: number): number | undefined {
    return this.#pointedTime(index, this.#sleeper.clockOffset(clock), NANOSECONDS_PER_MS);
  }

  /** Whether the set of signals that the argument points at may hold SIGALRM. */
  namesAlarm(index: number): boolean {
    const signals = this.#sleeper.memory(itemAt(this.#values, index), 4);
    return !signals || includesAlarm(signals.readInt32LE(0));
  }

  polledDescriptors(): number[] | undefined {
    const length = this.integer(1);
    if (length === 0) return [];
    if (length > MOST_DESCRIPTORS) return undefined;
    const entries = this.#sleeper.memory(itemAt(this.#values, 0), length * POLL_ENTRY_BYTES);
    return entries && Array.from({ length }, (_, index) => entries.readInt32LE(index * POLL_ENTRY_BYTES));
  }

  selectedDescriptors(): number[] | undefined {
    const length = this.integer(0);
    const sets = length > 0 ? this.#values.slice(1, 4).filter((address) => address !== 0n) : [];
    const descriptors: number[] = [];
    for (const address of sets) {
      const bits = length <= MOST_SELECTED ? this.#sleeper.memory(address, Math.ceil(length / 8)) : undefined;
      if (!bits) return undefined;
      for (let fd = 0; fd < length; fd++) {
        if (bits.readUInt8(fd >> 3) & (1 << (fd & 7))) descriptors.push(fd);
      }
    }
    return descriptors;
  }

  #pointedTime(index: number, origin: number | undefined, unitsPerMs: number): number | undefined {
    const address = itemAt(this.#values, index);
    if (address === 0n) return Infinity;
    const time = this.#sleeper.memory(address, 16);
    if (!time || origin === undefined) return undefined;
    return origin + Number(time.readBigInt64LE(0)) * 1000 + Number(time.readBigInt64LE(8)) / unitsPerMs;
  }
}

/** What a call waits on, and until when. A field is undefined if it cannot be determined. */
interface Sleep {
  readonly descriptors: readonly number[] | undefined;
  readonly endsAt: Wake | undefined;
}

function futexEnd(args: CallArguments): number | undefined {
  const operation = args.integer(1);
  const command = operation & FUTEX.commandMask;
  if (command === FUTEX.wait) return args.durationEnd(3);
  if (command !== FUTEX.waitBitset) return undefined;
  return args.absoluteTime(3, operation & FUTEX.realtimeFlag ? REALTIME : MONOTONIC);
}

function decodeSleep(call: string, args: CallArguments, sleeper: Sleeper): Sleep {
  switch (call) {
    case 'read':
      return { descriptors: [args.integer(0)], endsAt: sleeper.readTimeoutEnd(args.integer(0)) };
    case 'poll':
      return { descriptors: args.polledDescriptors(), endsAt: args.timeoutEnd(2) };
    case 'ppoll':
      return { descriptors: args.polledDescriptors(), endsAt: args.durationEnd(2) };
    case 'select':
      return { descriptors: args.selectedDescriptors(), endsAt: args.durationEnd(4, MICROSECONDS_PER_MS) };
    case 'pselect':
      return { descriptors: args.selectedDescriptors(), endsAt: args.durationEnd(4) };
    case 'epoll':
      return { descriptors: [args.integer(0)], endsAt: args.timeoutEnd(3) };
    case 'epoll2':
      return { descriptors: [args.integer(0)], endsAt: args.durationEnd(3) };
    case 'futex':
      return { descriptors: [], endsAt: futexEnd(args) };
    case 'nanosleep':
      return { descriptors: [], endsAt: args.durationEnd(0) };
    case 'clock_nanosleep': {
      const isAbsolute = args.integer(1) & TIMER_IS_ABSOLUTE;
      return { descriptors: [], endsAt: isAbsolute ? args.absoluteTime(2, args.integer(0)) : args.durationEnd(2) };
    }
    case 'sigwait':
      return { descriptors: [], endsAt: args.namesAlarm(0) ? AWAITS_ALARM : args.durationEnd(2) };
    default:
      return { descriptors: [], endsAt: Infinity };
  }
}

/** When the call in a `/proc/…/syscall` line ends by itself. */
export function wakeTime(line: string, sleeper: Sleeper): Wake {
  const [number = '', ...fields] = line.trim().split(' ');
  if (fields.length < 8) return { reason: 'sleeps in a call that cannot be read, as where ptrace is forbidden' };
  const values = fields.map(BigInt);
  // A stack in the first 4 GB means a 32-bit program, whose calls have other numbers.
  const stackPointer = itemAt(values, 6);
  const call = stackPointer < 2n ** 32n ? undefined : CALLS[sleeper.arch]?.[number];
  if (!call) return { reason: `sleeps in system call ${number}, which the probe does not know` };
  const { descriptors, endsAt } = decodeSleep(call, new CallArguments(values, sleeper), sleeper);
  if (!descriptors || endsAt === undefined) return { reason: `sleeps in ${call}, with arguments that cannot be read` };
  return earliest([endsAt, ...descriptors.filter((fd) => fd >= 0).map((fd) => sleeper.readyAt(fd))]);
}
