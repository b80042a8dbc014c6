import { AsyncResource } from 'node:async_hooks';
import type { Activity, ActivityProbe } from '../../process/activity-probe.js';
import { delay, nextTurn } from '../../support/clock.js';
import { withShape } from '../../support/shape.js';
import { shared } from '../../support/shared.js';
import { type Owner, setOrigin } from './origin.js';
import { PendingWork, SHORT_TIMER_MS } from './pending-work.js';
import { ProcessGuard } from './process-guard.js';

/** State that all mounted components share. The guard exists while at least one of them is open. */
const mounts = shared('mounts', () => ({ work: new PendingWork(), guard: undefined as ProcessGuard | undefined }));

export const hasMounts = (): boolean => mounts.work.openCount > 0;

/** The clock of a runner's fake timers, which is the `clock` property of each function that they replace. */
interface FakeClock {
  countTimers(): number;
  tick(ms: number): void;
}

// An animation may schedule work for ever, so an event counts as handled once these limits are reached.
const MOST_IMMEDIATES = 100;
const MOST_TIMER_ROUNDS = 3;

const LONGEST_ESCAPE_TIMER_MS = 50;

const MAY_WAKE = 'The component has a timer that is due soon, a request under way, or an open connection.';

/** Runs one component's code, and tracks the work that this code leaves pending. */
export class ComponentScope implements ActivityProbe {
  readonly #owner: Owner;
  readonly #inside = new AsyncResource('ttysnap.component');
  readonly #outside = new AsyncResource('ttysnap.terminal');
  readonly #unwatched = new AsyncResource('ttysnap.unwatched');
  /** How many callbacks from `schedule` have not run yet. */
  #scheduledSteps: number = 0;

  constructor(owner: Owner) {
    this.#owner = owner;
    setOrigin(this.#inside, { starter: owner, owners: [owner] });
    setOrigin(this.#outside, undefined);
    setOrigin(this.#unwatched, { starter: owner, owners: [] });
    // Node creates these streams on first use. Create them here, so that they are not attributed to the component.
    void [process.stdout.writable, process.stderr.writable];
    mounts.guard ??= new ProcessGuard();
    mounts.work.open(owner);
  }

  get hasPendingWork(): boolean {
    return mounts.work.hasWorkOf(this.#owner);
  }

  /** Whether the component is still handling an event. */
  get hasBacklog(): boolean {
    return mounts.work.backlogOf(this.#owner, SHORT_TIMER_MS) !== undefined;
  }

  /** Runs the component's code. An exception fails the component. */
  run<T>(code: () => T): T | undefined {
    try {
      return this.#inside.runInAsyncScope(code);
    } catch (error) {
      this.#owner.fail(error);
      return undefined;
    }
  }

  /** Like `run`, but in a separate turn of the event loop, as if the event came from a real terminal. */
  schedule(code: () => void): void {
    this.#scheduledSteps++;
    const runInTurn = async (): Promise<void> => {
      await nextTurn();
      this.#scheduledSteps--;
      this.run(code);
    };
    void this.runOutside(runInTurn);
  }

  /**
   * Like `run`, for the listeners that receive a bare Escape. Ink waits briefly to see whether more bytes follow, and
   * under a runner's fake timers that wait would never end. So any short timer that the listeners set is due at once.
   */
  runOnEscape<T>(code: () => T): T | undefined {
    if (!Reflect.has(globalThis.setTimeout, 'clock') || this.#owner.locals.timers) return this.run(code);
    const { setTimeout: fake } = globalThis;
    const shortened = (delay: unknown): unknown => (Number(delay) <= LONGEST_ESCAPE_TIMER_MS ? 0 : delay);
    globalThis.setTimeout = new Proxy(fake, {
      apply: (_, self, [callback, delay, ...args]) => Reflect.apply(fake, self, [callback, shortened(delay), ...args]),
    });
    try {
      return this.run(code);
    } finally {
      globalThis.setTimeout = fake;
    }
  }

  /** Runs ttysnap's own code outside the context of the component that called it. */
  runOutside<T>(code: () => T): T {
    return this.#outside.runInAsyncScope(code);
  }

  /** Runs code whose timers are known to do nothing, so that no wait is held up by them. */
  runUnwatched(code: () => void): void {
    this.#unwatched.runInAsyncScope(code);
  }

  /** Waits until the work triggered by the events so far is done. Timers longer than `longestTimerMs` are ignored. */
  async untilDealtWith(longestTimerMs: number = SHORT_TIMER_MS): Promise<void> {
    let immediates = 0;
    let timerRounds = 0;
    while (immediates < MOST_IMMEDIATES) {
      const hasRunFakeTimers = await this.#takeTurn();
      const backlog =
        hasRunFakeTimers || this.#scheduledSteps > 0 ? 'immediate' : mounts.work.backlogOf(this.#owner, longestTimerMs);
      if (!backlog) return;
      if (backlog === 'immediate') {
        immediates++;
      } else if (backlog === 'disk') {
        await delay(1);
      } else if (timerRounds === MOST_TIMER_ROUNDS) {
        return;
      } else {
        timerRounds++;
        await delay(mounts.work.shortTimerMs(this.#owner, longestTimerMs));
      }
    }
  }

  async hasUnreadInput(): Promise<boolean> {
    if (this.#scheduledSteps > 0) await nextTurn();
    return this.#scheduledSteps > 0;
  }

  async sample(horizonMs?: number): Promise<Activity> {
    const hasRunFakeTimers = await this.#takeTurn();
    const state = hasRunFakeTimers || this.#scheduledSteps > 0 ? 'busy' : mounts.work.stateOf(this.#owner, horizonMs);
    const { user, system } = process.cpuUsage();
    return { state, cpuMs: (user + system) / 1000, reason: state === 'unknown' ? MAY_WAKE : undefined };
  }

  async nextTimeoutMs(setSince: number): Promise<number | undefined> {
    const { timers } = this.#owner.locals;
    return timers ? timers.nextTimeoutMs : mounts.work.nextTimeoutMs(this.#owner, setSince);
  }

  hasChildSince(time: number): boolean {
    return mounts.work.hasChildSince(this.#owner, time);
  }

  /** Describes anything outside the component that may soon respond to it. */
  awaited(answerMs: number): string | undefined {
    return mounts.work.awaitedBy(this.#owner, answerMs);
  }

  close(): void {
    mounts.work.close(this.#owner);
    mounts.guard?.removeListeners((origin) => mounts.work.isOrphaned(origin));
    if (mounts.work.openCount > 0) return;
    mounts.guard?.restore();
    mounts.guard = undefined;
  }

  /**
   * Waits one turn of the event loop, and runs the fake timers that are already due. Only the test advances fake time.
   * Returns whether any fake timer ran.
   */
  async #takeTurn(): Promise<boolean> {
    await nextTurn();
    const found: unknown = Reflect.get(globalThis.setTimeout, 'clock');
    if (!found) return false;
    const clock = withShape<FakeClock>(found, { countTimers: 'function', tick: 'function' }, '@sinonjs/fake-timers');
    const countBefore = clock.countTimers();
    this.run(() => clock.tick(0));
    return clock.countTimers() !== countBefore;
  }
}
