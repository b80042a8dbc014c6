import { shared } from '../support/shared.js';

/** The test that is running, as far as terminals need to know it. */
export interface Scope {
  readonly name: string;
  /** How long a wait may still take, if its message is to come before the runner's timeout. */
  readonly timeLeftMs: number;
  noteWaitEnded(): void;
}

const runner = shared<{ scope?: () => Scope | undefined }>('scope', () => ({}));

/** Lets a runner's adapter say which test a call belongs to. */
export function provideScope(scope: () => Scope | undefined): void {
  runner.scope = scope;
}

export function currentScope(): Scope | undefined {
  return runner.scope?.();
}
