// Tracks which mounted component the running code belongs to. Each async resource inherits its creator's origin.
import { executionAsyncResource } from 'node:async_hooks';
import type { ExitStatus } from '../../support/exit-status.js';
import type { Generators } from '../clock/seeded-random.js';
import type { VirtualTimers } from '../clock/virtual-timers.js';
import type { ComponentChildren } from './component-children.js';

/** A component's own replacements for the process's globals. */
export interface Locals {
  readonly streams: Readonly<Record<'stdin' | 'stdout' | 'stderr', object>>;
  readonly console: Console;
  /** What the component's code has assigned to properties of `console`, as Ink does. */
  readonly consolePatches: Map<string | symbol, unknown>;
  readonly children: ComponentChildren;
  readonly timers: VirtualTimers | undefined;
  readonly generators: Generators | undefined;
}

/** A mounted component, as seen by the code that tracks it. */
export interface Owner {
  readonly locals: Locals;
  /** Called when the component throws. */
  fail(error: unknown): void;
  /** Called when the component tries to end the process. Only the component ends. */
  exit(status: ExitStatus): void;
}

export interface Origin {
  /** The component that started the async chain. If undefined, the test started it, and it may reach a component. */
  readonly starter: Owner | undefined;
  /** Each component that the code may work for. */
  readonly owners: readonly Owner[] | 'all';
  /** Whether this is a task in which React may work on any of its trees. */
  readonly isTask?: boolean;
  /** The original origin, while `borrowRunningCode` has replaced it with this one. */
  readonly lentBy?: Origin;
}

const ORIGIN = Symbol.for('ttysnap.origin');

export const originOf = (resource: object): Origin | undefined => (resource as { [ORIGIN]?: Origin })[ORIGIN];

export function setOrigin(resource: object, origin: Origin | undefined): void {
  (resource as { [ORIGIN]?: Origin | undefined })[ORIGIN] = origin;
}

export const currentOrigin = (): Origin | undefined => originOf(executionAsyncResource());

/** The component whose code is running, if any. */
export const currentOwner = (): Owner | undefined => currentOrigin()?.starter;

/** Assigns the rest of the running task to `owner`, if components share that task. */
export function takeOverTask(owner: Owner): void {
  const origin = currentOrigin();
  if (!origin?.isTask || origin.starter === owner) return;
  setOrigin(executionAsyncResource(), { ...origin, starter: owner, owners: origin.owners === 'all' ? 'all' : [owner] });
}

/** Assigns another component's running code to `owner`, until that component takes it back or the code returns. */
export function borrowRunningCode(owner: Owner): void {
  const resource = executionAsyncResource();
  const origin = originOf(resource);
  if (!origin?.starter || origin.starter === owner) return;
  const own = origin.lentBy ?? origin;
  setOrigin(resource, own.starter === owner ? own : { starter: owner, owners: [owner], lentBy: own });
  queueMicrotask(() => setOrigin(resource, own));
}
