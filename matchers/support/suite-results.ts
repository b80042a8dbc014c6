// How the suites of a file have ended, for the terminals that their hooks have started.
import { announceResult, type Owner, type TestResult } from '../../src/session/scope.js';
import { getOrCreate } from '../../src/support/collections.js';
import type { Suites } from './homes.js';
import { describeThrown, type Thrown } from './thrown.js';

/** A test that has failed, or a suite whose hook has. */
export interface FailedTask {
  readonly name: string;
  readonly error: Thrown | undefined;
  readonly isSuite?: boolean;
}

/** What a runner knows of a suite that has ended, and of all that is nested in it. */
export interface SuiteEnding {
  readonly failures: readonly FailedTask[];
  readonly hasRunTests: boolean;
}

/** How to ask a runner about its suites. */
export interface SuiteReader {
  /** The suites around the running hook, or only the file. */
  running(): Suites;
  nameOf(suite: unknown): string;
  endingOf(suite: unknown): SuiteEnding;
}

export function resultOfSuite({ failures: [first], hasRunTests }: SuiteEnding): TestResult {
  if (!first) return { outcome: hasRunTests ? 'passed' : 'skipped', message: '' };
  return { outcome: 'failed', message: `${first.name}\n\n${first.error ? describeThrown(first.error) : ''}`.trim() };
}

type SuiteOwner = Omit<Owner, 'result'> & { result: TestResult | undefined };

export class SuiteResults {
  readonly #reader: SuiteReader;
  readonly #owners = new Map<unknown, SuiteOwner>();

  constructor(reader: SuiteReader) {
    this.#reader = reader;
  }

  /** The suite whose hook is running, unless that is the whole file. */
  current(): Owner | undefined {
    const [suite, parent] = this.#reader.running();
    if (parent === undefined) return undefined;
    return getOrCreate(this.#owners, suite, () => ({
      kind: 'suite',
      name: this.#reader.nameOf(suite),
      result: undefined,
    }));
  }

  /** Call this once the file has run. */
  conclude(): void {
    for (const [suite, owner] of this.#owners) {
      owner.result = resultOfSuite(this.#reader.endingOf(suite));
      announceResult(owner);
    }
  }
}
