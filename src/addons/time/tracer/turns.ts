// While the clock stands still, the threads of a program take turns, as on one processor that never interrupts them. A
// thread that wakes is parked until all others sleep, so no race has two outcomes. Where time flows, only naps are parked.
import { uptimeMs } from '../messages.js';
import type { Call } from './call.js';
import type { Trap } from './filter.js';
import type { RestProver } from './rest.js';
import { SLEEP_CALLS } from './sleep-calls.js';
import { Starvation } from './starvation.js';
import { READ_CALLS } from './timed-reads.js';
import type { Timeline } from './timeline.js';
import type { TracedThread } from './tracee.js';

/** The reads, and accept, wait4, flock, restart_syscall, waitid and accept4. */
const OTHER_BLOCKING_CALLS = [...READ_CALLS.keys(), 43, 61, 73, 219, 247, 288];
const SYS = { schedYield: 24, schedGetaffinity: 204 };
/** A thread that asks for events this often without getting to sleep probably waits for another thread. */
const MOST_POLLS_IN_A_TURN = 100;
/** Or it waits for its clock to pass a deadline that is now, as Python's `multiprocessing` does. */
const POLLS_BEFORE_NUDGE = 20;
/** A loop that rounds its timeout down polls through the last millisecond. So many nudges that double get it there. */
const DOUBLING_NUDGES = 10;
/** The real time after which a nap ends while threads run at once. */
const LONGEST_FREE_NAP_MS = 1;

type NudgeClock = (microseconds: number) => void;

interface Parked {
  readonly sinceMs: number;
  goOn(areOthersAsleep: boolean): void;
}

/** Runtimes start a thread for each processor. With one, a program does the same on every machine. */
function showOneProcessor(call: Call): boolean {
  const mask = BigUint64Array.of(1n);
  if (call.word(1) < mask.byteLength || !call.process.write(call.word(2), mask)) return false;
  call.answer(mask.byteLength);
  return true;
}

export class Turns {
  /** These must come after all other traps. */
  readonly traps: readonly Trap[];
  readonly #timeline: Timeline;
  readonly #threads: ReadonlySet<TracedThread>;
  readonly #woken = new Map<TracedThread, Parked>();
  readonly #napping = new Map<TracedThread, Parked>();
  readonly #starvation: Starvation;
  readonly #nudgeClock: NudgeClock;
  /** The id of the thread whose turn it is, and then those that could not wait for their own. */
  #runningIds: number[] = [];
  #pollCount: number = 0;

  /** `threads` has the oldest thread first. */
  constructor(timeline: Timeline, threads: ReadonlySet<TracedThread>, prover: RestProver, nudgeClock: NudgeClock) {
    this.#timeline = timeline;
    this.#threads = threads;
    this.#starvation = new Starvation(prover);
    this.#nudgeClock = nudgeClock;
    this.traps = timeline.flows ? [] : this.#createTraps();
  }

  get hasParked(): boolean {
    return this.#woken.size + this.#napping.size > 0;
  }

  /** The thread whose turn it is, while another waits for its own. */
  get holder(): TracedThread | undefined {
    return this.#areTaken && this.hasParked
      ? [...this.#threads].find(({ id }) => id === this.#runningIds[0])
      : undefined;
  }

  /** A new thread goes first, since the parent of a `vfork` cannot sleep. */
  giveTo({ id }: TracedThread): void {
    this.#runningIds = [id];
    this.#pollCount = 0;
  }

  /** Lets a stopped thread go on, now or in its turn. */
  resume(thread: TracedThread, goOn: () => void): void {
    if (this.#areTaken && !this.#runningIds.includes(thread.id)) return this.#park(this.#woken, thread, goOn);
    goOn();
  }

  /** Lets a stopped thread go on after the others. */
  nap(thread: TracedThread, goOn: Parked['goOn']): void {
    this.#park(this.#napping, thread, goOn);
  }

  forget(thread: TracedThread): void {
    this.#woken.delete(thread);
    this.#napping.delete(thread);
  }

  /** Call this while all threads sleep. Returns whether one had woken, which then goes on. */
  passOn(): boolean {
    const oldest = this.#woken.size > 0 ? [...this.#threads].find((thread) => this.#woken.has(thread)) : undefined;
    this.#runningIds.splice(1);
    this.#pollCount = 0;
    return this.#release(oldest, true);
  }

  /** Call this while all threads sleep. Ends the oldest nap, and returns whether there was one. */
  endNap(): boolean {
    const [oldest] = this.#napping.keys();
    return this.#release(oldest, true);
  }

  /** Lets a thread go on that must not wait any longer. Returns whether there was one. */
  releaseOverdue(): boolean {
    if (!this.hasParked) return false;
    const candidates = [this.#woken, this.#napping].flatMap(([oldest]) => (oldest ? [oldest] : []));
    const [overdue] = candidates.find(([thread, parked]) => this.#isOverdue(thread, parked)) ?? [];
    return this.#release(overdue, false);
  }

  get #areTaken(): boolean {
    return !this.#timeline.flows;
  }

  /** A thread that is alone is spared the stops. */
  get #areContested(): boolean {
    return this.#areTaken && this.#threads.size > 1;
  }

  #createTraps(): Trap[] {
    return [
      ...Object.values(SLEEP_CALLS).map(({ number, when }) => ({
        number,
        when: when && [when],
        handle: (call: Call) => this.#poll(call),
      })),
      ...OTHER_BLOCKING_CALLS.map((number) => ({ number, handle: (call: Call) => this.#stopAtReturn(call) })),
      { number: SYS.schedYield, handle: (call) => this.#yield(call) },
      { number: SYS.schedGetaffinity, handle: showOneProcessor },
    ];
  }

  #stopAtReturn(call: Call): boolean {
    if (this.#areContested) call.passUntilReturn();
    return this.#areContested;
  }

  #poll(call: Call): boolean {
    this.#pollCount++;
    if (this.#areTaken && this.#pollCount % POLLS_BEFORE_NUDGE === 0) this.#nudge();
    return this.#pollCount > MOST_POLLS_IN_A_TURN ? this.#yield(call) : this.#stopAtReturn(call);
  }

  #nudge(): void {
    const earlierNudges = this.#pollCount / POLLS_BEFORE_NUDGE - 1;
    this.#nudgeClock(earlierNudges < DOUBLING_NUDGES ? 2 ** earlierNudges : 1);
  }

  #yield(call: Call): boolean {
    if (this.#areContested) this.nap(call.thread, () => call.passUntilReturn());
    return this.#areContested;
  }

  #park(queue: Map<TracedThread, Parked>, thread: TracedThread, goOn: Parked['goOn']): void {
    thread.halt = 'parked';
    queue.set(thread, { sinceMs: uptimeMs(), goOn });
  }

  #release(thread: TracedThread | undefined, areOthersAsleep: boolean): boolean {
    if (!thread) return false;
    const parked = this.#woken.get(thread) ?? this.#napping.get(thread);
    this.forget(thread);
    if (areOthersAsleep) this.giveTo(thread);
    else if (this.#areTaken) this.#runningIds.push(thread.id);
    thread.halt = undefined;
    parked?.goOn(areOthersAsleep);
    return true;
  }

  #isOverdue(thread: TracedThread, parked: Parked): boolean {
    if (this.#areTaken) return this.#starvation.hasReached(parked);
    return this.#woken.has(thread) || uptimeMs() - parked.sinceMs >= LONGEST_FREE_NAP_MS;
  }
}
