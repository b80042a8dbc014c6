// A terminal with VTIME, and a socket with SO_RCVTIMEO, give a timeout to a call that does not show one. Such a read
// first waits in a `poll` on the program's time. Any other call with such a timeout is an obstacle.
import { constants as files } from 'node:fs';
import { constants } from 'node:os';
import { type ReadTimeout, readTimeoutIn, TERMIOS_BYTES } from '../../../process/linux/termios.js';
import { type Call, RESTART_IF_ASKED, RESTART_UNLESS_HANDLED } from './call.js';
import type { Condition, Trap } from './filter.js';
import { BORROWING_IS_REFUSED, fcntl, getsockopt, ioctl, isReadable, pollEntryFor, withBorrowed } from './libc.js';
import { sleepUntil } from './sleeps.js';
import type { Timeline } from './timeline.js';
import { TIME_BYTES, type TracedProcess, type TracedThread } from './tracee.js';

/** read and readv, and then recvfrom and recvmsg with the argument that has their flags. */
export const READ_CALLS: ReadonlyMap<number, number | undefined> = new Map([
  [0, undefined],
  [19, undefined],
  [45, 3],
  [47, 2],
]);
/** The reads, and accept, accept4 and recvmmsg. */
const RECEIVING_CALLS = new Set([...READ_CALLS.keys(), 43, 288, 299]);
/** write, writev, sendto, sendmsg, sendmmsg, sendfile and connect. */
const SENDING_CALLS = new Set([1, 20, 44, 46, 307, 40, 42]);
const SYS = { poll: 7, ioctl: 16, setsockopt: 54 };

const TCGETS = 0x5401;
/** TCSETS, TCSETSW and TCSETSF, and the same for `struct termios2`. */
const SET_TERMIOS = [0x5402, 0x5403, 0x5404, 0x402c_542b, 0x402c_542c, 0x402c_542d];
/** The same for the older `struct termio`, whose layout differs. */
const SET_TERMIO = [0x5406, 0x5407, 0x5408];
const SOL_SOCKET = 1;
const SO = { receiveTimeout: 20, sendTimeout: 21, newReceiveTimeout: 66, newSendTimeout: 67 };
const MSG_DONTWAIT = 0x40;
const F_GETFL = 3;

interface Timeout {
  readonly ms: number;
  readonly kind: ReadTimeout['kind'] | 'SO_RCVTIMEO' | 'SO_SNDTIMEO';
}

function timeoutOfTerminal(fd: number): Timeout | undefined {
  const termios = Buffer.alloc(TERMIOS_BYTES);
  return ioctl(fd, TCGETS, termios) === 0 ? readTimeoutIn(termios) : undefined;
}

function timeoutOfSocket(fd: number, isSending: boolean): Timeout | undefined {
  const time = new BigInt64Array(2);
  getsockopt(fd, SOL_SOCKET, isSending ? SO.sendTimeout : SO.receiveTimeout, time, Int32Array.of(TIME_BYTES));
  const ms = Number(time[0]) * 1000 + Number(time[1]) / 1000;
  return ms > 0 ? { ms, kind: isSending ? 'SO_SNDTIMEO' : 'SO_RCVTIMEO' } : undefined;
}

export class TimedReads {
  readonly traps: readonly Trap[];
  readonly #timeline: Timeline;
  /** Descriptors are examined only once the program has set such a timeout. */
  readonly #hasTimeouts = { terminal: false, socket: false };
  /** The threads whose `poll` has returned, and which now make their read again. */
  readonly #ready = new WeakSet<TracedThread>();

  /** Only the reads that meet the conditions in `reads` are stopped. */
  constructor(timeline: Timeline, reads: readonly Condition[]) {
    this.#timeline = timeline;
    const socketOptions = [
      { arg: 1, oneOf: [SOL_SOCKET] },
      { arg: 2, oneOf: Object.values(SO) },
    ];
    this.traps = [
      {
        number: SYS.ioctl,
        when: [{ arg: 1, oneOf: [...SET_TERMIOS, ...SET_TERMIO] }],
        handle: (call) => this.#noteSettings(call),
      },
      { number: SYS.setsockopt, when: socketOptions, handle: () => this.#noteSocketOption() },
      ...Array.from(READ_CALLS.keys(), (number) => ({ number, when: reads, handle: (call: Call) => this.#read(call) })),
    ];
  }

  /** Why a thread that sleeps in the kernel may wake by itself. `syscall` is the text of its file of that name. */
  obstacleOf(thread: TracedThread, syscall: string): string | undefined {
    const [number = -1, fd = -1] = syscall.split(' ', 2).map(Number);
    if (!RECEIVING_CALLS.has(number) && !SENDING_CALLS.has(number)) return undefined;
    const timeout = this.#inspect(thread.process, fd, SENDING_CALLS.has(number), (found) => found);
    if (timeout === 'refused') return thread.describe(`may have a timeout on a descriptor, ${BORROWING_IS_REFUSED}`);
    return timeout && thread.describe(`waits with a timeout that the kernel counts in real time (${timeout.kind})`);
  }

  #noteSettings(call: Call): false {
    const termios = SET_TERMIOS.includes(call.int(1)) && call.process.read(call.word(2), TERMIOS_BYTES);
    if ((termios && readTimeoutIn(termios)) || SET_TERMIO.includes(call.int(1))) this.#hasTimeouts.terminal = true;
    return false;
  }

  #noteSocketOption(): false {
    this.#hasTimeouts.socket = true;
    return false;
  }

  /** Calls `judge` if the descriptor has a timeout, with that and a copy of the descriptor. */
  #inspect(
    process: TracedProcess,
    fd: number,
    isSending: boolean,
    judge: (timeout: Timeout, copy: number) => Timeout | undefined,
  ): Timeout | 'refused' | undefined {
    const { terminal, socket } = this.#hasTimeouts;
    const target = terminal || socket ? process.targetOf(fd) : '';
    const isSocket = socket && target.startsWith('socket:');
    if (!isSocket && !(terminal && !isSending && /^\/dev\/(?:tty|pts\/\d+)$/.test(target))) return undefined;
    const found = withBorrowed(process.pid, fd, (copy) => {
      const timeout = isSocket ? timeoutOfSocket(copy, isSending) : timeoutOfTerminal(copy);
      return timeout && judge(timeout, copy);
    });
    return found === 'closed' ? undefined : found;
  }

  #read(call: Call): boolean {
    const fd = call.int(0);
    const flagsArg = READ_CALLS.get(call.number);
    if (flagsArg !== undefined && call.int(flagsArg) & MSG_DONTWAIT) return false;
    const wouldBlock = (copy: number): boolean => (fcntl(copy, F_GETFL) & files.O_NONBLOCK) === 0 && !isReadable(copy);
    const timeout = this.#inspect(call.process, fd, false, (found, copy) => (wouldBlock(copy) ? found : undefined));
    const canWait = typeof timeout === 'object' && timeout.kind !== 'VTIME between bytes';
    // At the end of a stream, `poll` returns at once, and the read that follows must not wait again.
    const hasWaited = this.#ready.delete(call.thread);
    if (!canWait || hasWaited || !call.process.write(call.scratchAt, pollEntryFor(fd))) {
      call.thread.carriedDueMs = undefined;
      return false;
    }
    const isSocket = timeout.kind === 'SO_RCVTIMEO';
    const detour = { number: SYS.poll, args: { 0: call.scratchAt, 1: 1, 2: -1 } };
    sleepUntil(this.#timeline, call, this.#timeline.nowMs + timeout.ms, detour, (waking) => {
      if (waking === 'timeout') return isSocket ? -constants.errno.EAGAIN : 0;
      if (waking === 'signal') return isSocket ? RESTART_UNLESS_HANDLED : RESTART_IF_ASKED;
      this.#ready.add(call.thread);
      return 'again';
    });
    return true;
  }
}
