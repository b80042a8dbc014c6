// A setup file that gives each test file of a batch the folder and the variables of its own case.
const { readFileSync } = require('node:fs');
const path = require('node:path');

const STORE = Symbol.for('variables of the last case');

module.exports = function enterCase(testPath) {
  const folder = path.dirname(testPath);
  const variables = JSON.parse(readFileSync(path.join(folder, '.cache/variables.json'), 'utf8'));
  for (const name of process[STORE] ?? []) {
    delete process.env[name];
  }
  process[STORE] = Object.keys(variables);
  Object.assign(process.env, variables);
  process.chdir(folder);
};
