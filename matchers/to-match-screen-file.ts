import { dirname, resolve } from 'node:path';
import { expectGolden, type SnapshotOptions } from '../src/goldens/expect-golden.js';
import { assertGoldenPath, fileSlot } from '../src/goldens/file-slot.js';
import { quote } from '../src/support/text.js';
import { type Matcher, runnerStore, scopeOf } from './support/call.js';
import { goldenSubjectOf } from './support/subject.js';

/** Vitest and Jest differ here (Jest has no file snapshots), so ttysnap manages golden files itself in both. */
export const toMatchScreenFile: Matcher<[string, SnapshotOptions?]> = (call, received, path, options) => {
  assertGoldenPath(path, `The argument of ${call.name}`);
  const store = runnerStore(call, ({ testPath }) => {
    const absolutePath = resolve(dirname(testPath), path);
    const { usedFiles, claims } = scopeOf(call).goldens;
    usedFiles.add(absolutePath);
    return fileSlot(absolutePath, path, claims);
  });
  return Promise.resolve(expectGolden(call, goldenSubjectOf(call, received), quote(path), options, store));
};
