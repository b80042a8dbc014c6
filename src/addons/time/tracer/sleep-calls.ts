// The system calls that wait with a timeout.
import { constants } from 'node:os';
import { MONOTONIC, REALTIME, TIMER_IS_ABSOLUTE } from '../../../process/linux/syscalls.js';
import type { Call } from './call.js';
import type { Condition } from './filter.js';
import type { TimeForm } from './tracee.js';

export interface SleepCall {
  readonly number: number;
  /** The argument with the timeout. */
  readonly arg: number;
  readonly form: TimeForm | 'milliseconds';
  readonly when?: Condition;
  /** The clock that the timeout is on. By default, that is the monotonic one. */
  readonly clockOf?: (call: Call) => number;
  /** Whether the timeout is a reading of that clock, and not a duration. */
  readonly isAbsolute?: (call: Call) => boolean;
  /** The call's error when the time is up. Without one, it returns 0. */
  readonly errno?: number;
  /** The argument that points to where the time left is to be written. */
  readonly leftArg?: number;
  /** It waits for nothing but the time. */
  readonly isPlain?: true;
  /** Its arguments 1 to 3 are sets of descriptors, which are empty when the time is up. */
  readonly hasSets?: true;
}

const { EAGAIN, ETIMEDOUT } = constants.errno;
const FUTEX = { wait: 0, lockPi: 6, waitBitset: 9, waitRequeuePi: 11, lockPi2: 13 };
const FUTEX_OPERATION = 0x7f;
const FUTEX_CLOCK_REALTIME = 0x100;

const futexOperation = (call: Call): number => call.int(1) & FUTEX_OPERATION;

function futexClock(call: Call): number {
  const isOnWall = (call.int(1) & FUTEX_CLOCK_REALTIME) !== 0 || futexOperation(call) === FUTEX.lockPi;
  return isOnWall ? REALTIME : MONOTONIC;
}

const messageQueue = {
  arg: 4,
  form: 'timespec',
  clockOf: () => REALTIME,
  isAbsolute: () => true,
  errno: ETIMEDOUT,
} as const;

export const SLEEP_CALLS: Readonly<Record<string, SleepCall>> = {
  poll: { number: 7, arg: 2, form: 'milliseconds' },
  ppoll: { number: 271, arg: 2, form: 'timespec', leftArg: 2 },
  select: { number: 23, arg: 4, form: 'timeval', leftArg: 4, hasSets: true },
  pselect6: { number: 270, arg: 4, form: 'timespec', leftArg: 4, hasSets: true },
  epoll_wait: { number: 232, arg: 3, form: 'milliseconds' },
  epoll_pwait: { number: 281, arg: 3, form: 'milliseconds' },
  epoll_pwait2: { number: 441, arg: 3, form: 'timespec' },
  nanosleep: { number: 35, arg: 0, form: 'timespec', leftArg: 1, isPlain: true },
  clock_nanosleep: {
    number: 230,
    arg: 2,
    form: 'timespec',
    clockOf: (call) => call.int(0),
    isAbsolute: (call) => (call.int(1) & TIMER_IS_ABSOLUTE) !== 0,
    leftArg: 3,
    isPlain: true,
  },
  futex: {
    number: 202,
    arg: 3,
    form: 'timespec',
    when: { arg: 1, oneOf: Object.values(FUTEX), mask: FUTEX_OPERATION },
    clockOf: futexClock,
    isAbsolute: (call) => futexOperation(call) !== FUTEX.wait,
    errno: ETIMEDOUT,
  },
  rt_sigtimedwait: { number: 128, arg: 2, form: 'timespec', errno: EAGAIN },
  semtimedop: { number: 220, arg: 3, form: 'timespec', errno: EAGAIN },
  mq_timedsend: { number: 242, ...messageQueue },
  mq_timedreceive: { number: 243, ...messageQueue },
  io_getevents: { number: 208, arg: 4, form: 'timespec' },
  io_pgetevents: { number: 333, arg: 4, form: 'timespec' },
};
