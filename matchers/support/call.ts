import type { Call, Verdict } from '../../src/goldens/call.js';
import type { GoldenStore } from '../../src/goldens/expect-golden.js';
import type { GoldenPolicy, Slot } from '../../src/goldens/slot.js';
import { refuseSnapshotInTrial } from '../../src/goldens/trial.js';
import type { Screen } from '../../src/screen/screen.js';
import { invalid } from '../../src/support/validate.js';
import type { TestScope } from './test-scope.js';

/** The next golden of a test in the runner's `.snap` file. */
export interface SnapEntry {
  readonly key: string;
  /** Unique among all goldens of a run. */
  readonly id: string;
  readonly stored: string | undefined;
  /** Hands a screen to the runner, which writes and counts it. */
  write(screen: Screen): void;
  /** Uses up the entry's number, and stops the runner from reporting the entry as obsolete. */
  skip(): void;
}

/** Something to save when the runner saves a test file's snapshots. */
export interface SaveStep {
  /** Called before the runner writes. Returns the function to call afterwards. */
  prepareSave(): () => void;
}

/** The runner's snapshot state, for one call of a matcher. */
export interface Goldens extends GoldenPolicy {
  readonly testPath: string;
  /** The test file's `.snap` file, which may not exist. */
  readonly snapPath: string;
  /** Looks at the next entry, without using it up. */
  peek(hint: string | undefined): SnapEntry;
  /** Uses up a number, as the runner's own inline snapshots do. The keys of later entries depend on that. */
  skipInline(): void;
  /** Runs `step` around the runner's own saving of snapshots. A step runs once, however often it is registered. */
  joinSave(step: SaveStep): void;
}

/** One call of a matcher, whatever the runner. */
export interface MatcherCall extends Call {
  readonly scope: TestScope | undefined;
  /** Has the stack of the user's call. */
  readonly site: Error;
  /** Throws where goldens cannot be used. */
  readonly goldens: () => Goldens;
  readonly countAssertions: () => number;
}

/** Synchronous for a Screen. Returns a promise for anything live, such as a terminal or a locator. */
export type Matcher<Args extends unknown[] = never[]> = (
  call: MatcherCall,
  received: unknown,
  ...args: Args
) => Verdict | Promise<Verdict>;

/** The test that a call belongs to. */
export function scopeOf({ scope }: MatcherCall): TestScope {
  refuseSnapshotInTrial();
  if (scope) return scope;
  throw invalid('A screen snapshot can only be taken by expect() inside a test.');
}

/** Opens the store for a slot that belongs to the runner's snapshot state. */
export function runnerStore(call: MatcherCall, slotIn: (goldens: Goldens) => Slot): () => GoldenStore {
  return () => {
    const goldens = call.goldens();
    return { policy: goldens, openSlot: () => slotIn(goldens) };
  };
}
