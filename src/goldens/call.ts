import type { Remedies } from '../session/verdict/too-little.js';

/** A screen that was not as expected, as two goldens. */
export interface Mismatch {
  readonly label: string;
  readonly expected: string | undefined;
  readonly actual: string;
  /** What the failure said. Records from ttysnap 0.1 lack it. */
  readonly message?: string;
}

/** A matcher's answer, in the shape that both runners take. */
export interface Verdict {
  readonly pass: boolean;
  readonly message: () => string;
}

/** The test that an assertion belongs to. */
export interface AssertionScope {
  /** A test that is meant to fail, or that has ended, neither writes nor counts goldens. */
  readonly mayRecordGoldens: boolean;
  /** Whether a test of the same file has failed for good, so that failing fast cannot turn a green run red. */
  readonly isRunRed: boolean;
  readonly isMeantToFail: boolean;
  /** Notes how to undo a change to a golden. */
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
  /** How the user wrote the call, where that is not `expect(…).name(…)`. */
  readonly title?: string;
  /** What the user gives to update goldens, where that is not the runner's `-u`. */
  readonly updateSwitch?: string;
  /** How the user would mend a golden that holds too little, where that is not as in a test. */
  readonly remedies?: Remedies;
}
