// A call with a timeout runs without one. When the program's time is up, the tracer interrupts it and gives it the
// result of a timeout.
import { MONOTONIC } from '../../../process/linux/syscalls.js';
import { required } from '../../../support/collections.js';
import { type Call, type Detour, RESTART_UNLESS_HANDLED, wasInterrupted } from './call.js';
import { type Condition, LARGEST_INT, type Trap } from './filter.js';
import { SLEEP_CALLS, type SleepCall } from './sleep-calls.js';
import { isVirtualClock, type Timeline, toMs, toNs } from './timeline.js';
import { encodeTime, type TracedThread } from './tracee.js';
import type { Turns } from './turns.js';

/** How a sleep has ended: its time was up, a signal came, or it got the result that it waited for. */
export type Waking = 'timeout' | 'signal' | number;

const SYS_PAUSE = 34;
/** A shorter sleep is a nap, as Go's scheduler takes by the hundred. It ends once all other threads sleep. */
const LONGEST_NAP_MS = 1;
/** Naps take no time, until a thread has taken this much of them in a row. It then sleeps for all of that. */
const MOST_FREE_NAPS_MS = 5;

/** Follows a detour that has no timeout, and ends it at `exactDueMs`. */
export function sleepUntil(
  timeline: Timeline,
  call: Call,
  exactDueMs: number,
  detour: Detour,
  conclude: (waking: Waking, leftMs: number) => number | 'again',
): void {
  const { thread } = call;
  const dueMs = thread.carriedDueMs ?? exactDueMs;
  thread.carriedDueMs = undefined;
  let isUp = false;
  thread.timer = timeline.add(dueMs, () => {
    isUp = true;
    call.interrupt();
  });
  call.follow(detour, (result) => {
    timeline.cancel(thread.timer);
    const leftMs = Math.max(dueMs - timeline.nowMs, 0);
    if (!wasInterrupted(result)) return conclude(result, leftMs);
    if (isUp) return conclude('timeout', 0);
    thread.carriedDueMs = dueMs;
    return conclude('signal', leftMs);
  });
}

function hasTimeout({ arg, form }: SleepCall): Condition {
  return form === 'milliseconds' ? { arg, from: 1, to: LARGEST_INT } : { arg, isSet: true };
}

function clearSets(call: Call): void {
  const empty = Buffer.alloc(Math.ceil(Math.max(call.int(0), 0) / 64) * 8);
  for (const index of [1, 2, 3]) call.process.write(call.word(index), empty);
}

/**
 * A signal that the program ignores wakes a traced thread, and `epoll_wait` then fails with EINTR. Another thread may take
 * the signal, so this cannot be put right when it is delivered.
 */
const ENDLESS_EPOLLS: readonly Trap[] = [SLEEP_CALLS.epoll_wait, SLEEP_CALLS.epoll_pwait].map((kind) => {
  const { number, arg } = required(kind);
  function handle(call: Call): boolean {
    if (call.int(arg) >= 0) return false;
    call.follow({}, (result) => (wasInterrupted(result) ? RESTART_UNLESS_HANDLED : result));
    return true;
  }
  return { number, when: [{ arg, from: LARGEST_INT + 1, to: 2 * LARGEST_INT + 1 }], handle };
});

export class Sleeps {
  readonly traps: readonly Trap[] = [
    ...ENDLESS_EPOLLS,
    ...Object.values(SLEEP_CALLS).map((kind) => ({
      number: kind.number,
      when: [...(kind.when ? [kind.when] : []), hasTimeout(kind)],
      handle: (call: Call) => this.#begin(call, kind),
    })),
  ];
  readonly #timeline: Timeline;
  readonly #turns: Turns;
  /** How much time each thread's last naps should have taken, and did not. */
  readonly #owedMs = new WeakMap<TracedThread, number>();

  constructor(timeline: Timeline, turns: Turns) {
    this.#timeline = timeline;
    this.#turns = turns;
  }

  #begin(call: Call, kind: SleepCall): boolean {
    const { arg, form } = kind;
    const { thread, process } = call;
    const clock = kind.clockOf?.(call) ?? MONOTONIC;
    const isAbsolute = kind.isAbsolute?.(call) ?? false;
    const ns = form === 'milliseconds' ? toNs(call.int(arg)) : process.readTime(call.word(arg), form);
    if (ns === undefined || ns < 0n || !isVirtualClock(clock) || (ns === 0n && !isAbsolute)) {
      thread.carriedDueMs = undefined;
      return false;
    }
    const { nowMs } = this.#timeline;
    const dueMs = isAbsolute ? this.#timeline.timeOf(clock, ns) : nowMs + toMs(ns);
    const owedMs = this.#owedMs.get(thread) ?? 0;
    const isShort = kind.isPlain && !isAbsolute && toMs(ns) < LONGEST_NAP_MS && thread.carriedDueMs === undefined;
    if ((isShort && owedMs < MOST_FREE_NAPS_MS) || (kind.isPlain && process.isStub)) {
      this.#nap(call, dueMs);
      return true;
    }
    this.#owedMs.delete(thread);
    this.#sleep(call, kind, isShort ? dueMs + owedMs : dueMs, isAbsolute);
    return true;
  }

  #nap(call: Call, dueMs: number): void {
    const { thread } = call;
    this.#turns.nap(thread, (areOthersAsleep) => {
      const missedMs = areOthersAsleep ? Math.max(dueMs - this.#timeline.nowMs, 0) : 0;
      this.#owedMs.set(thread, (this.#owedMs.get(thread) ?? 0) + missedMs);
      call.answer(0);
    });
  }

  #sleep(call: Call, kind: SleepCall, dueMs: number, isAbsolute: boolean): void {
    const { arg, form, errno = 0, leftArg, isPlain } = kind;
    const detour = isPlain ? { number: SYS_PAUSE } : { args: { [arg]: form === 'milliseconds' ? -1 : 0 } };
    sleepUntil(this.#timeline, call, dueMs, detour, (waking, leftMs) => {
      const tellsTimeLeft = !isAbsolute && !(isPlain && waking === 'timeout');
      if (leftArg !== undefined && form !== 'milliseconds' && tellsTimeLeft) {
        call.process.write(call.word(leftArg), encodeTime(toNs(leftMs), form));
      }
      if (waking === 'signal') return RESTART_UNLESS_HANDLED;
      if (waking !== 'timeout') return waking;
      if (kind.hasSets) clearSets(call);
      return -errno;
    });
  }
}
