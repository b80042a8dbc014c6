// Which mounted component some code runs for. An origin passes from each async resource to those that it makes.
import { executionAsyncResource } from 'node:async_hooks';
import type { ExitStatus } from '../../support/exit-status.js';
import type { Generators } from '../clock/seeded-random.js';
import type { VirtualTimers } from '../clock/virtual-timers.js';
import type { ComponentChildren } from './component-children.js';

/** What a component has in place of the parts of the process. */
export interface Locals {
  readonly streams: Readonly<Record<'stdin' | 'stdout' | 'stderr', object>>;
  readonly console: Console;
  /** What its code has assigned to `console`, as Ink does. */
  readonly consolePatches: Map<string | symbol, unknown>;
  readonly children: ComponentChildren;
  readonly timers: VirtualTimers | undefined;
  readonly generators: Generators | undefined;
}

/** A mounted component, as the code that watches it sees it. */
export interface Owner {
  readonly locals: Locals;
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
  /** Whether React may do the work of any of its trees in it. */
  readonly isTask?: boolean;
  /** The origin that it stands in for. */
  readonly lentBy?: Origin;
}

const ORIGIN = Symbol.for('ttysnap.origin');

export const originOf = (resource: object): Origin | undefined => (resource as { [ORIGIN]?: Origin })[ORIGIN];

export function setOrigin(resource: object, origin: Origin | undefined): void {
  (resource as { [ORIGIN]?: Origin | undefined })[ORIGIN] = origin;
}

export const currentOrigin = (): Origin | undefined => originOf(executionAsyncResource());

/** The component whose code is running, if one's is. */
export const currentOwner = (): Owner | undefined => currentOrigin()?.starter;

/** Gives the rest of the task that is running to a component, if that task is one that components share. */
export function takeOverTask(owner: Owner): void {
  const origin = currentOrigin();
  if (!origin?.isTask || origin.starter === owner) return;
  setOrigin(executionAsyncResource(), { ...origin, starter: owner, owners: origin.owners === 'all' ? 'all' : [owner] });
}

/** Gives the code of another component to this one, until that is taken back or has returned. */
export function borrowRunningCode(owner: Owner): void {
  const resource = executionAsyncResource();
  const origin = originOf(resource);
  if (!origin?.starter || origin.starter === owner) return;
  const own = origin.lentBy ?? origin;
  setOrigin(resource, own.starter === owner ? own : { starter: owner, owners: [owner], lentBy: own });
  queueMicrotask(() => setOrigin(resource, own));
}
