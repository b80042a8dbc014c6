// React works on all its trees in one immediate, which has the async context of whoever scheduled work first. This
// gives each task the context in which it was scheduled. React saves the scheduler's function as it loads, so this must
// run before that.
import { AsyncResource } from 'node:async_hooks';
import { createRequire } from 'node:module';
import { messageOf, unsupported } from '../../support/errors.js';
import { load } from '../../support/package.js';
import { withShape } from '../../support/shape.js';
import { isFirstUse, shared } from '../../support/shared.js';

export const REACT_TASK = 'ttysnap.task';

/** A task may return a function that continues it. */
type Task = (isOverdue: boolean) => Task | null | undefined;

interface Scheduler {
  unstable_scheduleCallback: (priority: number, task: Task, options?: unknown) => unknown;
}

/** Why the tasks could not be bound. Only a test that renders gets this error, since other tests are not affected. */
const state = shared<{ failure?: unknown }>('react tasks', () => ({}));

/** Where Ink's reconciler is, if the project has Ink. */
function findReconciler(): string | undefined {
  let ink: string;
  try {
    ink = load.resolve('ink');
  } catch {
    return undefined;
  }
  return createRequire(ink).resolve('react-reconciler');
}

function bound(task: Task, context: AsyncResource): Task {
  return (isOverdue) => {
    const rest = context.runInAsyncScope(task, undefined, isOverdue);
    return typeof rest === 'function' ? bound(rest, context) : rest;
  };
}

function bindTasksOf(reconciler: string, hasMounts: () => boolean): void {
  const found: unknown = createRequire(reconciler)('scheduler');
  const scheduler = withShape<Scheduler>(found, { unstable_scheduleCallback: 'function' }, 'React');
  if (!isFirstUse(scheduler, 'tasks')) return;
  const schedule = scheduler.unstable_scheduleCallback;
  scheduler.unstable_scheduleCallback = (priority, task, options) =>
    schedule(priority, hasMounts() ? bound(task, new AsyncResource(REACT_TASK)) : task, options);
}

/** Returns false if Ink was already loaded, which is too late to bind its tasks. */
export function bindReactTasks(hasMounts: () => boolean): boolean {
  try {
    const reconciler = findReconciler();
    if (reconciler) bindTasksOf(reconciler, hasMounts);
    return reconciler === undefined || load.cache[reconciler]?.loaded !== true;
  } catch (error) {
    state.failure = error;
    return true;
  }
}

export function assertReactTasksAreBound(): void {
  if (!state.failure) return;
  throw unsupported(`ttysnap cannot follow the work of this version of Ink or React: ${messageOf(state.failure)}`);
}
