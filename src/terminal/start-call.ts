import type { Session } from '../session/session.js';
import { shared } from '../support/shared.js';

/** The call that has started a program, as the test wrote it. */
export interface StartCall {
  readonly name: 'spawnTerminal' | 'spawnNode';
  readonly program: string | URL;
  readonly args: readonly string[];
  readonly options: object | undefined;
}

export const startCalls = shared('start calls', () => new WeakMap<Session, StartCall>());
