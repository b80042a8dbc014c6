import type { Theme } from '../screen/render/theme.js';
import type { Remedies } from '../session/verdict/too-little.js';

/** A screen that was not as expected, as two goldens. */
export interface Mismatch {
  readonly label: string;
  readonly expected: string | undefined;
  readonly actual: string;
  /** The failure message. Records from ttysnap 0.1 lack it. */
  readonly message?: string;
  /** The theme of the terminal. Records from before ttysnap 0.4 lack it. */
  readonly theme?: Theme | undefined;
  /** Gives the PNGs of both goldens' images, by hash. They are saved beside a record, and are no part of it. */
  readonly readImages?: (() => ReadonlyMap<string, Buffer>) | undefined;
}

/** A matcher's result, in the shape that both runners accept. */
export interface Verdict {
  readonly pass: boolean;
  readonly message: () => string;
}

/** The test that an assertion belongs to. */
export interface AssertionScope {
  /** A test that is meant to fail, or that has ended, neither writes nor counts goldens. */
  readonly mayRecordGoldens: boolean;
  /** Whether a test in the same file has failed with no retry left. Failing fast then cannot fail a passing run. */
  readonly isRunRed: boolean;
  readonly isMeantToFail: boolean;
  /** Registers a callback that undoes a change to a golden. */
  onRollBack(undo: () => void): void;
  /** Runs snapshots one after another, so that goldens are numbered in call order under `Promise.all`. */
  inOrder<T>(snapshot: () => Promise<T>): Promise<T>;
  noteFailure(mismatch: Mismatch): void;
}

/** One use of an assertion, by a matcher or by anything else. */
export interface Call {
  readonly name: string;
  readonly isNot: boolean;
  readonly color: boolean;
  readonly scope: AssertionScope | undefined;
  /** How the user wrote the call, if not as `expect(…).name(…)`. */
  readonly title?: string;
  /** The flag or variable that updates goldens, if not the runner's `-u`. */
  readonly updateSwitch?: string;
  /** How to fix a golden that would miss output, if the advice differs from that in a test. */
  readonly remedies?: Remedies;
}
