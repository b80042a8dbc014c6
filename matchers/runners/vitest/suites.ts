// What Vitest knows of the suites of a file.
import type * as vitest from 'vitest';
import type { Suites } from '../../support/homes.js';
import type { SuiteEnding, SuiteReader } from '../../support/suite-results.js';
import { nameOf } from './goldens.js';

type Suite = vitest.RunnerTestSuite;

/**
 * Stands for the file as a suite. Code that runs while a file loads belongs to it, before Vitest has an object for it.
 */
const WHOLE_FILE = 'the file';

export function suitesAround({ suite }: vitest.RunnerTask): Suites {
  return suite ? [suite, ...suitesAround(suite)] : [WHOLE_FILE];
}

/** The suites around the running hook. If several suites run at once, only their common ancestors are known. */
function runningSuites(parent: Suite): Suites {
  const running = parent.tasks.filter((task): task is Suite => task.type === 'suite' && task.result?.state === 'run');
  const [only, another] = running;
  return only && !another ? [...runningSuites(only).slice(0, -1), only, WHOLE_FILE] : [WHOLE_FILE];
}

export function allTasks(task: vitest.RunnerTask): vitest.RunnerTask[] {
  return [task, ...('tasks' in task ? task.tasks.flatMap(allTasks) : [])];
}

export function endingOf(suite: Suite): SuiteEnding {
  const all = allTasks(suite);
  const failed = all.filter(({ type, result }) =>
    type === 'test' ? result?.state === 'fail' : result?.errors?.length,
  );
  return {
    failures: failed.map((task) => ({
      name: nameOf(task),
      error: task.result?.errors?.[0],
      isSuite: task.type === 'suite' && task !== suite.file,
    })),
    hasRunTests: all.some(({ type, result }) => type === 'test' && result?.state === 'pass'),
  };
}

/** While the file loads, Vitest has no object for it. */
export function suiteReaderOf(file: Suite | undefined): SuiteReader {
  return {
    running: () => (file ? runningSuites(file) : [WHOLE_FILE]),
    nameOf: (suite) => nameOf(suite as Suite),
    endingOf: (suite) => endingOf(suite as Suite),
  };
}
