// Which mounted component some code runs for. An origin passes from each async resource to those that it makes.
import { executionAsyncResource } from 'node:async_hooks';
import type { ExitStatus } from '../exit-status.js';

/** A mounted component, as the code that watches it sees it. */
export interface Owner {
  /** It has thrown. */
  fail(error: unknown): void;
  /** It has tried to end the process, which ends only the component. */
  exit(status: ExitStatus): void;
}

export interface Origin {
  /** The component that started the chain. Without one, the chain began in the test, and may or may not reach one. */
  readonly starter: Owner | undefined;
  /** Each component that the code may work for. */
  readonly owners: readonly Owner[] | 'all';
}

const ORIGIN = Symbol.for('ttysnap.origin');

export const originOf = (resource: object): Origin | undefined => (resource as { [ORIGIN]?: Origin })[ORIGIN];

export function setOrigin(resource: object, origin: Origin | undefined): void {
  (resource as { [ORIGIN]?: Origin | undefined })[ORIGIN] = origin;
}

export const currentOrigin = (): Origin | undefined => originOf(executionAsyncResource());

/** The component whose code is running, if one's is. */
export const currentOwner = (): Owner | undefined => currentOrigin()?.starter;
