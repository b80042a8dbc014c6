import { AsyncLocalStorage } from 'node:async_hooks';
import { homeOfProcess, SharedHome } from '../process/surroundings/home.js';
import type { Execution } from '../support/execution.js';
import { shared } from '../support/shared.js';
import type { SessionReader } from './session.js';

/** A test's result, as the runner reports it. */
export interface TestResult {
  readonly outcome: 'passed' | 'failed' | 'skipped';
  readonly message: string;
}

/** The test, suite or file that a terminal belongs to. Nobody knows which tests use a shared terminal. */
export interface Owner {
  readonly kind: 'test' | 'suite' | 'file';
  readonly name: string;
  /** Undefined until the runner has decided. */
  readonly result: TestResult | undefined;
}

/** The test that is running, as far as terminals need to know it. */
export interface Scope {
  readonly name: string;
  readonly file: string;
  readonly execution: Execution;
  /** How long a wait may still take and yet report its failure before the runner's timeout. */
  readonly timeLeftMs: number;
  /** The temporary home for terminals that the test spawns at this point. */
  readonly home: SharedHome;
  /** The test's own terminals, and the terminals that all tests of its file share. */
  readonly visibleSessions: readonly SessionReader[];
  /** The owner of a terminal that is spawned at this point. */
  ownerFor(closeAfter: 'test' | 'file' | undefined): Owner;
  noteWaitEnded(): void;
  /** Forgets a closed terminal, so that its trace is not saved if the test fails. */
  letGo(session: object): void;
  /** Registers a callback that undoes a change to a golden if the test fails. */
  onRollBack(undo: () => void): void;
}

interface ScopeState {
  findScope?: () => Scope | undefined;
  readonly resultListeners: Set<(owner: Owner) => void>;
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

/** Calls `listener` whenever a test, a suite or a file gets its result. Returns a function that unsubscribes. */
export function onResult(listener: (owner: Owner) => void): () => void {
  state.resultListeners.add(listener);
  return () => state.resultListeners.delete(listener);
}

export function announceResult(owner: Owner): void {
  for (const listener of state.resultListeners) listener(owner);
}

export function currentHome(): SharedHome {
  return state.freshHomes.getStore() ?? currentScope()?.home ?? homeOfProcess();
}

/** Runs `start`. The terminals that it spawns get a temporary home that no other terminal has. */
export async function withFreshHome<T>(start: () => T | Promise<T>): Promise<T> {
  const home = new SharedHome();
  try {
    return await state.freshHomes.run(home, start);
  } finally {
    home.noteOwnerEnded();
  }
}
