// Writes what Vitest or Jest says of each test file of a batch, by the file's path.
const { writeFileSync } = require('node:fs');

const describeError = ({ message, diff = '', stacks = [] }) =>
  [message, diff, ...stacks.map(({ file, line, column }) => `at ${file}:${line}:${column}`)].join('\n');

module.exports = class BatchReporter {
  #snapshots = new Map();

  #save(files, runErrors) {
    writeFileSync(process.env.BATCH_RESULT, JSON.stringify({ files: Object.fromEntries(files), runErrors }));
  }

  onInit({ snapshot }) {
    const add = snapshot.add.bind(snapshot);
    snapshot.add = (result) => {
      this.#snapshots.set(result.filepath, result);
      add(result);
    };
  }

  onTestRunEnd(modules, unhandledErrors) {
    const files = modules.map((module) => {
      const cases = [...module.children.allTests()];
      const suites = [module, ...module.children.allSuites()];
      const errors = [
        ...suites.flatMap((suite) => suite.errors()),
        ...cases.flatMap((each) => each.result().errors ?? []),
      ];
      const file = {
        tests: cases.map((each) => ({ title: each.name, status: each.result().state })),
        hasFailed: module.state() === 'failed',
        snapshot: this.#snapshots.get(module.moduleId) ?? {},
        out: errors.map(describeError).join('\n\n'),
      };
      return [module.moduleId, file];
    });
    this.#save(files, unhandledErrors.map(describeError));
  }

  onRunComplete(_contexts, { testResults }) {
    const files = testResults.map(({ testFilePath, testResults: tests, snapshot, failureMessage }) => [
      testFilePath,
      { tests, hasFailed: Boolean(failureMessage), snapshot, out: failureMessage ?? '' },
    ]);
    this.#save(files, []);
  }
};
