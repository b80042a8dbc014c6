import { describe, test as base } from 'vitest';
import { RUNNERS, type Runner } from '../project.js';
import { batchFor, type NewProject } from './batch.js';

const testFor = (runner: Runner) => {
  const projectsOf = batchFor(runner);
  return base.extend<{ newProject: NewProject }>({
    newProject: ({ onTestFailed }, use) => use(projectsOf({ onTestFailed })),
  });
};

const TESTS = { vitest: testFor('vitest'), jest: testFor('jest') };

/** Declares cases for each runner. Their `test` has the fixture `newProject`, and they all run at once. */
export function cases(title: string, declare: (test: typeof TESTS.jest, runner: Runner) => void) {
  describe.concurrent.each(RUNNERS)(`${title} under %s`, (runner) => declare(TESTS[runner], runner));
}
