import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { looksLikeGolden } from '../format/golden-parse.js';
import { holdsCode, readFound, SOURCE_FILE } from './find-goldens.js';
import { projectFiles, readWorkingFile } from './git.js';
import type { Run } from './runs.js';

const TEST_FILE = /(?:^|\/)__tests__\/|[./](?:test|spec)\.[cm]?[jt]sx?$/;

const isOneGolden = (text: string): boolean =>
  looksLikeGolden(text) && readFound({ name: '', line: 1, text }, '', []) !== undefined;

export interface Unused {
  readonly files: readonly string[];
  /** Why the run does not prove that they are unused. Empty when it does. */
  readonly doubts: readonly string[];
}

/** The file goldens under `root` that the run did not use and no source file names. */
export function findUnused(root: string, run: Run): Unused {
  const paths = projectFiles(root);
  const sources = new Map(
    paths.filter((path) => SOURCE_FILE.test(path)).map((path) => [path, readWorkingFile(join(root, path))]),
  );
  const used = new Set(run.records.flatMap((record) => record.goldenFiles));
  const isNamed = (path: string): boolean => [...sources.values()].some((text) => text.includes(basename(path)));
  const files = paths.filter(
    (path) => !used.has(path) && !holdsCode(path) && isOneGolden(readWorkingFile(join(root, path))) && !isNamed(path),
  );

  // A helper can be called from any test file, so then all of them must have run.
  const users = [...sources].filter(([, text]) => text.includes('toMatchScreenFile')).map(([path]) => path);
  const ran = new Set(run.records.map((record) => record.file));
  const hasHelper = users.some((path) => !TEST_FILE.test(path) && !ran.has(path));
  const needed = new Set(
    [...sources.keys()].filter((path) =>
      TEST_FILE.test(path) ? hasHelper || users.includes(path) : ran.has(path) && (hasHelper || users.includes(path)),
    ),
  );
  const changedAt = (path: string): number => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const startedAt = run.records.reduce((first, record) => Math.min(first, record.startedAt), Infinity);
  const doubts = [
    ...run.problems.map(({ file }) => `${file} is damaged`),
    ...run.records.filter((record) => record.outcome === 'failed').map(({ file }) => `${file} failed`),
    ...run.records
      .filter(({ file, outcome, goldenFiles }) => outcome === 'partial' && (needed.has(file) || goldenFiles.length > 0))
      .map(({ file }) => `${file} skipped tests`),
    ...[...needed].filter((path) => !ran.has(path)).map((path) => `${path} did not run`),
    ...[...new Set([...needed, ...users, ...files])]
      .filter((path) => changedAt(path) > startedAt)
      .map((path) => `${path} changed after the run began`),
  ];
  return { files, doubts };
}
