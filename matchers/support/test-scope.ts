import type { Mismatch } from '../../src/report/output.js';
import type { Screen } from '../../src/screen/screen.js';
import { now } from '../../src/support/clock.js';
import { adoptStack } from '../../src/support/errors.js';
import { invalid } from '../../src/support/validate.js';
import type { Scope } from '../../src/terminal/scope.js';
import type { Session } from '../../src/terminal/session.js';
import type { Pending } from './pending.js';

/** One attempt at a test, or the time of a file outside its tests. */
export class TestScope implements Scope {
  readonly name: string;
  /** The paths of the file goldens that the test's file has used. */
  readonly goldenFiles: Set<string>;
  /** The terminals to close at its end. */
  readonly sessions = new Set<Session>();
  readonly mismatches: Mismatch[] = [];
  /** Lets the runner attach a picture to the test. */
  onFailedScreen: ((title: string, screen: Screen) => void) | undefined;
  isOver: boolean = false;
  #deadline: number = Infinity;
  #pending: Pending[] = [];
  #goldens: Omit<Mismatch, 'label'> | undefined;
  #lastSnapshot: Promise<unknown> = Promise.resolve();

  constructor(name: string, goldenFiles: Set<string> = new Set()) {
    this.name = name;
    this.goldenFiles = goldenFiles;
  }

  get deadline(): number {
    return this.#deadline;
  }

  /** The runner has started a function that it gives `timeout` ms, or with none, has finished one. */
  startClock(timeout: number | undefined): void {
    this.#deadline = timeout ? now() + timeout - Math.min(timeout / 4, Math.max(timeout / 20, 250)) : Infinity;
  }

  track(pending: Pending): void {
    if (this.#pending.length % 256 === 255)
      this.#pending = this.#pending.filter((each) => !each.isAwaited || !each.isSettled);
    this.#pending.push(pending);
  }

  /** The error for the first matcher that the test has not waited for. */
  forgottenAwait(): Error | undefined {
    const pending = this.#pending.find((each) => !each.isAwaited || !each.isSettled);
    if (!pending) return undefined;
    const message = `${pending.name} was not awaited, so it could not fail this test. On a terminal or a locator, write: await expect(…).${pending.name}(…)`;
    return adoptStack(invalid(message), pending.site, 0);
  }

  /** Runs snapshots one after another, so that goldens are numbered in call order under `Promise.all`. */
  inOrder<T>(snapshot: () => Promise<T>): Promise<T> {
    const result = this.#lastSnapshot.then(snapshot);
    this.#lastSnapshot = result.catch(() => {});
    return result;
  }

  /** Gives the goldens for the failure that is about to be noted. */
  noteMismatch(expected: string | undefined, actual: string): void {
    this.#goldens = { expected, actual };
  }

  noteFailedScreen(label: string, screen: Screen): void {
    if (this.mismatches.push({ label, ...(this.#goldens ?? { expected: undefined, actual: screen.toString() }) }) > 10)
      this.mismatches.shift();
    this.#goldens = undefined;
    this.onFailedScreen?.(label, screen);
  }
}
