// React does the work of all its trees in one immediate, which has the context of whoever asked first. This gives each
// task the context in which it was scheduled. React keeps the function that it finds as it loads, so this must come first.
import { AsyncResource } from 'node:async_hooks';
import { createRequire } from 'node:module';
import { load } from '../../support/package.js';
import { isFirstUse } from '../../support/shared.js';

export const REACT_TASK = 'ttysnap.task';

/** A task may give the function that continues it. */
type Task = (isOverdue: boolean) => Task | null | undefined;

interface Scheduler {
  unstable_scheduleCallback?: (priority: number, task: Task, options?: unknown) => unknown;
}

function schedulerOfInk(): Scheduler | undefined {
  try {
    const reconciler = createRequire(load.resolve('ink')).resolve('react-reconciler');
    return createRequire(reconciler)('scheduler') as Scheduler;
  } catch {
    // The project has no Ink.
    return undefined;
  }
}

function bound(task: Task, context: AsyncResource): Task {
  return (isOverdue) => {
    const rest = context.runInAsyncScope(task, undefined, isOverdue);
    return typeof rest === 'function' ? bound(rest, context) : rest;
  };
}

export function bindReactTasks(hasMounts: () => boolean): void {
  const scheduler = schedulerOfInk();
  const schedule = scheduler?.unstable_scheduleCallback;
  if (!scheduler || !schedule || !isFirstUse(scheduler, 'tasks')) return;
  scheduler.unstable_scheduleCallback = (priority, task, options) =>
    schedule(priority, hasMounts() ? bound(task, new AsyncResource(REACT_TASK)) : task, options);
}
