import { AsyncLocalStorage } from 'node:async_hooks';
import { homeOfProcess, SharedHome } from '../process/surroundings/home.js';
import type { Execution } from '../support/execution.js';
import { shared } from '../support/shared.js';
import type { Session } from './session.js';

/** How a test has ended, by its runner's account. */
export interface TestResult {
  readonly outcome: 'passed' | 'failed' | 'skipped';
  readonly message: string;
}

/** The test that is running, as far as terminals need to know it. */
export interface Scope {
  readonly name: string;
  readonly file: string;
  readonly execution: Execution;
  /** It has none until the runner has decided. */
  readonly result: TestResult | undefined;
  /** How long a wait may still take, if its message is to come before the runner's timeout. */
  readonly timeLeftMs: number;
  /** The temporary home of the terminals that it spawns now. */
  readonly home: SharedHome;
  /** Its own terminals, and those that all tests of its file share. */
  readonly visibleSessions: readonly Session[];
  noteWaitEnded(): void;
  /** Forgets a closed terminal, so that a failure of the test does not bring its trace. */
  letGo(session: object): void;
  /** Notes how to undo a change to a golden, in case the test fails. */
  onRollBack(undo: () => void): void;
}

interface ScopeState {
  findScope?: () => Scope | undefined;
  readonly resultListeners: Set<(scope: Scope) => void>;
  readonly freshHomes: AsyncLocalStorage<SharedHome>;
}

const state = shared<ScopeState>('scope', () => ({ resultListeners: new Set(), freshHomes: new AsyncLocalStorage() }));

/** Lets a runner's adapter say which test a call belongs to. */
export function provideScope(scope: () => Scope | undefined): void {
  state.findScope = scope;
}

export function currentScope(): Scope | undefined {
  return state.findScope?.();
}

/** Tells `listener` of each test that has just got its result, and gives the function that stops that. */
export function onResult(listener: (scope: Scope) => void): () => void {
  state.resultListeners.add(listener);
  return () => state.resultListeners.delete(listener);
}

export function announceResult(scope: Scope): void {
  for (const listener of state.resultListeners) listener(scope);
}

export function currentHome(): SharedHome {
  return state.freshHomes.getStore() ?? currentScope()?.home ?? homeOfProcess();
}

/** Gives the terminals that `start` spawns a home that no others have. */
export async function withFreshHome<T>(start: () => T | Promise<T>): Promise<T> {
  const home = new SharedHome();
  try {
    return await state.freshHomes.run(home, start);
  } finally {
    home.noteOwnerEnded();
  }
}
