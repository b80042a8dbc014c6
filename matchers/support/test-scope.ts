import type { AssertionScope, Mismatch } from '../../src/goldens/call.js';
import type { Claims } from '../../src/goldens/claims.js';
import type { InlineGoldens } from '../../src/goldens/storage/inline-goldens.js';
import type { LoadedFile } from '../../src/goldens/storage/loaded-file.js';
import { SharedHome } from '../../src/process/surroundings/home.js';
import { announceResult, type Owner, type Scope, type TestResult } from '../../src/session/scope.js';
import type { Session } from '../../src/session/session.js';
import { now } from '../../src/support/clock.js';
import { adoptStack } from '../../src/support/errors.js';
import type { Execution } from '../../src/support/execution.js';
import { invalid } from '../../src/support/validate.js';
import type { SuiteHomes, Suites } from './homes.js';
import { isInRace, type Pending } from './pending.js';

/** The golden state of one test file that the runner does not track. */
export interface FileGoldens {
  /** The test file, from the project's root. */
  readonly file: string;
  readonly execution: Execution;
  /** The paths of the golden files that the tests have used. */
  readonly usedFiles: Set<string>;
  readonly claims: Claims;
  readonly loadedFile: LoadedFile;
  /** Created for the first inline golden. */
  inline?: InlineGoldens;
  /** Whether one of the tests has failed, with no retry to come. */
  hasFailure: boolean;
}

/** What the runner knows of a test. */
export interface TestTraits {
  /** The test is marked with `test.fails` or `test.failing`. */
  readonly isMeantToFail: boolean;
  /** If this attempt fails, there is no retry. */
  readonly isLastAttempt: boolean;
  /** The enclosing suites. Outside a test, these are the suites of the running hook. */
  readonly suites: () => Suites;
  /** Outside a test, the suite whose hook is running, unless that is the whole file. */
  readonly suiteOfHook?: () => Owner | undefined;
  /** Returns undefined until the runner has decided. */
  readonly readResult: (isFileOver: boolean) => TestResult | undefined;
}

const MISMATCHES_KEPT = 10;

/** One attempt at a test, or everything that a file runs outside its tests. */
export class TestScope implements Scope, AssertionScope, Owner {
  readonly name: string;
  readonly goldens: FileGoldens;
  readonly isMeantToFail: boolean;
  readonly isLastAttempt: boolean;
  readonly readResult: TestTraits['readResult'];
  /** The terminals to close when the scope ends. */
  readonly sessions = new Set<Session>();
  readonly mismatches: Mismatch[] = [];
  isOver: boolean = false;
  /** Why this attempt failed, if it did. The test may still pass in the end. */
  failure: string | undefined;
  result: TestResult | undefined;
  readonly #outside: TestScope | undefined;
  readonly #suites: TestTraits['suites'];
  readonly #suiteOfHook: TestTraits['suiteOfHook'];
  readonly #suiteHomes: SuiteHomes;
  readonly #ownHome = new SharedHome();
  #deadline: number = Infinity;
  #pending: Pending[] = [];
  #waitsEnded: number = 0;
  #undoSteps: (() => void)[] = [];
  #lastSnapshot: Promise<unknown> = Promise.resolve();

  /** For a test, `parent` is the scope of its file. */
  constructor(name: string, goldens: FileGoldens, traits: TestTraits, parent: TestScope | SuiteHomes) {
    this.#outside = 'goldens' in parent ? parent : undefined;
    this.#suiteHomes = 'goldens' in parent ? parent.#suiteHomes : parent;
    this.#suites = traits.suites;
    this.#suiteOfHook = traits.suiteOfHook;
    this.name = name;
    this.goldens = goldens;
    this.isMeantToFail = traits.isMeantToFail;
    this.isLastAttempt = traits.isLastAttempt;
    this.readResult = traits.readResult;
  }

  get kind(): Owner['kind'] {
    return this.#outside ? 'test' : 'file';
  }

  get file(): string {
    return this.goldens.file;
  }

  get execution(): Execution {
    return this.goldens.execution;
  }

  get home(): SharedHome {
    if (!this.#outside) return this.#suiteHomes.forHookOf(this.#suites());
    return this.#suiteHomes.find(this.#suites()) ?? this.#ownHome;
  }

  get visibleSessions(): Session[] {
    return [...new Set([...this.sessions, ...(this.#outside?.sessions ?? [])])];
  }

  /** Whether this scope has started a terminal, or can see one that its file shares. */
  get hasTerminals(): boolean {
    return this.sessions.size > 0 || this.#outside?.hasTerminals === true;
  }

  get mayRecordGoldens(): boolean {
    return !this.isMeantToFail && !this.isOver;
  }

  get isRunRed(): boolean {
    return this.goldens.hasFailure;
  }

  get timeLeftMs(): number {
    return Math.max(this.#deadline - now(), 0);
  }

  ownerFor(closeAfter: 'test' | 'file' | undefined): Owner {
    if (closeAfter === 'file') return this.#outside ?? this;
    return this.#suiteOfHook?.() ?? this;
  }

  /** Call this when the runner starts a function with a `timeout` in ms, and with undefined when the function ends. */
  startClock(timeout: number | undefined): void {
    this.#deadline = timeout ? now() + timeout - Math.min(timeout / 4, Math.max(timeout / 20, 250)) : Infinity;
  }

  track(pending: Pending): void {
    if (this.#pending.length % 256 === 255) {
      this.#pending = this.#pending.filter((each) => !each.isAwaited || !each.isSettled);
    }
    this.#pending.push(pending);
  }

  get waitsEnded(): number {
    return this.#waitsEnded;
  }

  noteWaitEnded(): void {
    this.#waitsEnded++;
  }

  /** The error for the first matcher that the test has not awaited. */
  forgottenAwait(): Error | undefined {
    const hasLostRace = (each: Pending): boolean => this.#waitsEnded > each.waitsEndedBefore && isInRace(each);
    const pending = this.#pending.find((each) => !each.isAwaited || !(each.isSettled || hasLostRace(each)));
    if (!pending) return undefined;
    const { name, isAwaited } = pending;
    const advice = isAwaited
      ? 'Await the function or the Promise.all that it stands in. To race matchers, hand them to Promise.race or Promise.any themselves.'
      : `On a terminal or a locator, write: await expect(…).${name}(…)`;
    const fault = isAwaited ? 'was not awaited to its end' : 'was not awaited';
    return adoptStack(invalid(`${name} ${fault}, so it could not fail this test. ${advice}`), pending.site, 0);
  }

  inOrder<T>(snapshot: () => Promise<T>): Promise<T> {
    const result = this.#lastSnapshot.then(snapshot);
    this.#lastSnapshot = result.catch(() => {});
    return result;
  }

  conclude(result: TestResult): void {
    if (this.result?.outcome === result.outcome) return;
    this.result = result;
    announceResult(this);
  }

  /** Closes the terminals and drops the references to them. The runner retains a scope until its file has ended. */
  async release(): Promise<void> {
    const sessions = [...this.sessions];
    this.sessions.clear();
    this.#pending = [];
    this.#lastSnapshot = Promise.resolve();
    this.#ownHome.noteOwnerEnded();
    if (!this.#outside) this.#suiteHomes.end();
    await Promise.all(sessions.map((session) => session.close()));
  }

  letGo(session: Session): void {
    this.sessions.delete(session);
  }

  onRollBack(undo: () => void): void {
    this.#undoSteps.push(undo);
  }

  /** Restores every golden to what it was before this attempt. */
  rollBack(): void {
    for (const undo of this.#undoSteps.splice(0).reverse()) undo();
  }

  noteFailure(mismatch: Mismatch): void {
    this.mismatches.push(mismatch);
    // Keep the first and the last: the runner reports the first soft failure, or the last if the others were caught.
    if (this.mismatches.length > MISMATCHES_KEPT) this.mismatches.splice(1, 1);
  }
}
