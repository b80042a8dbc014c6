// Reads each test's result from the runner, which decides it only after ttysnap's own hooks have ended.
import type { Redactor } from '../../src/screen/masks/redact.js';
import type { TestResult } from '../../src/session/scope.js';
import { after } from '../../src/support/clock.js';
import { getOrCreate, itemAt } from '../../src/support/collections.js';
import type { FileRecorder } from '../../src/tools/runs/file-recorder.js';
import type { TestScope } from './test-scope.js';

interface Attempt {
  readonly scope: TestScope;
  /** Undefined if the attempt had no terminal. */
  readonly redactor: Redactor | undefined;
}

const ASK_AGAIN_MS = 50;

export class Results {
  readonly #recorder: FileRecorder;
  readonly #attempts = new Map<unknown, Attempt[]>();
  /** The tests that have no result yet and, as far as we know, no attempt running or still to come. */
  readonly #awaited = new Set<unknown>();
  #cancelAsking: (() => void) | undefined;

  constructor(recorder: FileRecorder) {
    this.#recorder = recorder;
  }

  noteStart(test: unknown): void {
    this.#awaited.delete(test);
    this.#ask();
  }

  noteEnd(test: unknown, attempt: Attempt): void {
    const { failure, isLastAttempt } = attempt.scope;
    getOrCreate(this.#attempts, test, () => []).push(attempt);
    if (failure === undefined || isLastAttempt) this.#awaited.add(test);
    this.#ask();
  }

  /** The attempts at a test that appeared to have passed when they ended. */
  passedAttemptsAt(test: unknown): TestScope[] {
    const attempts = this.#attempts.get(test) ?? [];
    return attempts.map(({ scope }) => scope).filter(({ failure }) => failure === undefined);
  }

  /** Reads all remaining results. Once the file has run, the runner's result for each test is final. */
  takeAll(): void {
    this.#cancelAsking?.();
    this.#awaited.clear();
    for (const test of this.#attempts.keys()) this.#take(test, true);
  }

  #ask(): void {
    for (const test of this.#awaited) {
      if (this.#take(test, false)) this.#awaited.delete(test);
    }
    this.#cancelAsking?.();
    if (this.#awaited.size > 0) this.#cancelAsking = after(ASK_AGAIN_MS, () => this.#ask(), 'background');
  }

  /** Returns whether the runner had a result. */
  #take(test: unknown, isFileOver: boolean): boolean {
    const attempts = this.#attempts.get(test) ?? [];
    const last = itemAt(attempts, -1);
    const result = last.scope.readResult(isFileOver);
    if (!result) return false;
    const message = last.redactor?.text(result.message) ?? '';
    this.#correctRecord(test, last, { ...result, message });
    for (const { scope } of attempts) {
      scope.conclude({ ...result, message: result.outcome === 'failed' ? (scope.failure ?? message) : '' });
    }
    return true;
  }

  #correctRecord(test: unknown, { scope, redactor }: Attempt, { outcome, message }: TestResult): void {
    if (outcome !== 'failed') return this.#recorder.forgetFailure(test);
    if (!redactor || this.#recorder.hasFailure(test)) return;
    this.#recorder.addFailure(test, { test: redactor.text(scope.name), message, mismatches: [], traces: [] });
  }
}
