// Brings goldens in the working tree back to what git has.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asOneGolden, findGoldens, type FoundGolden, isGoldenFile, isSnapFile } from '../../../goldens/storage/find.js';
import { holdsOnlyGolden } from '../../../goldens/storage/golden-file.js';
import { snapEntriesOf } from '../../../goldens/storage/snap-entries.js';
import { normalizeGolden } from '../../../screen/golden/parse.js';
import { isPicturePath } from '../../../screen/golden/picture-text.js';
import { getOrCreate, required } from '../../../support/collections.js';
import { messageOf } from '../../../support/errors.js';
import { removeFile, replaceFile } from '../../../support/replace-file.js';
import { applyEdits, type TextEdit } from '../../../support/text-edits.js';
import type { GoldenChange } from '../diff/golden-change.js';
import { CodeFile, Refusal } from './code-edits.js';

/** The working tree, and the text that a file has in the revision. */
export interface Checkout {
  readonly root: string;
  readonly oldTextOf: (file: string) => string;
}

const CHANGED_MEANWHILE = 'it has changed since the review began';

/** The text of a file, if it exists. Throws if the file is not UTF-8, since it could not be written back unchanged. */
function readExactly(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
}

function restoreGoldenFile({ root, oldTextOf }: Checkout, { file, goldens }: GoldenChange): void {
  const { before, after } = required(goldens);
  const path = join(root, file);
  const text = readExactly(path);
  if ((text && asOneGolden(text).text) !== after) throw new Refusal(CHANGED_MEANWHILE);
  if (text !== undefined && !holdsOnlyGolden(text)) throw new Refusal('the file holds more than a golden');
  if (before === undefined) removeFile(path);
  else replaceFile(path, isPicturePath(file) ? oldTextOf(file) : before);
}

function locate(change: GoldenChange, found: readonly FoundGolden[]): FoundGolden {
  const golden = isSnapFile(change.file)
    ? found.find(({ name }) => name === change.name)
    : found.at(-1 - change.indexFromEnd);
  if (!golden || golden.text !== change.goldens?.after) throw new Refusal(CHANGED_MEANWHILE);
  return golden;
}

/** The texts of the goldens that a file should have after `changes` are undone, in no special order. */
function goldensAfterUndoing(found: readonly FoundGolden[], changes: readonly GoldenChange[]): string[] {
  const undone = new Set(changes.filter(({ status }) => status !== 'removed').map((change) => locate(change, found)));
  const restored = changes.flatMap(({ goldens }) => (goldens?.before ? [normalizeGolden(goldens.before)] : []));
  return [...found.filter((golden) => !undone.has(golden)).map(({ text }) => text), ...restored];
}

/** In a `.snap` file, a single entry can be added or removed only if no other entry depends on its key. */
function assertKeyIsFree(
  { status, file, name, hasShiftedOthers }: GoldenChange,
  oldTextOf: Checkout['oldTextOf'],
): void {
  if (status === 'changed') return;
  if (hasShiftedOthers) {
    throw new Refusal(
      'the later snapshots of its test have new numbers. Undo the edit of the test, and run it with -u',
    );
  }
  const isKeyInGit = status === 'added' && snapEntriesOf(oldTextOf(file)).some(({ key }) => key === name);
  if (isKeyInGit) throw new Refusal('what git has under its name is no golden, or is damaged');
}

function restoreInCode({ root, oldTextOf }: Checkout, file: string, changes: readonly GoldenChange[]): void {
  const path = join(root, file);
  const headerOfOld = (): string => /^\ufeff?\/\/.*\r?\n/.exec(oldTextOf(file))?.[0] ?? '';
  const text = readExactly(path) ?? headerOfOld();
  const found = findGoldens(file, text);
  const code = new CodeFile(file, text);
  const edits = changes.map((change): TextEdit => {
    if (isSnapFile(file)) assertKeyIsFree(change, oldTextOf);
    const before = normalizeGolden(change.goldens?.before ?? '');
    if (change.status === 'removed') return code.inserting(change.name, before, oldTextOf(file));
    const golden = locate(change, found);
    return change.status === 'added' ? code.removing(golden) : code.replacing(golden, before);
  });
  const result = applyEdits(text, edits);

  const actual = findGoldens(file, result).map((golden) => golden.text);
  const expected = goldensAfterUndoing(found, changes);
  if (actual.sort().join('\0') !== expected.sort().join('\0') || !code.parsesAsWellAs(result)) {
    throw new Refusal('the file would not read as it should afterwards');
  }
  const isEmptySnapFile = isSnapFile(file) && snapEntriesOf(result).length === 0 && /^\s*(?:\/\/.*)?\s*$/.test(result);
  if (isEmptySnapFile) removeFile(path);
  else replaceFile(path, result);
}

/** Why the changes of one file were not restored. */
export interface NotRestored {
  readonly changes: readonly GoldenChange[];
  readonly reason: string;
}

/** Undoes changes whose texts were kept. In each file, either all the changes are undone or none. */
export function restoreGoldens(checkout: Checkout, changes: readonly GoldenChange[]): NotRestored[] {
  const byFile = new Map<string, GoldenChange[]>();
  for (const change of changes) getOrCreate(byFile, change.file, () => []).push(change);
  const failures: NotRestored[] = [];
  for (const [file, inFile] of byFile) {
    const first = required(inFile[0]);
    try {
      const hasDamagedOld = first.status === 'added' && first.name === '' && isGoldenFile(checkout.oldTextOf(file));
      if (hasDamagedOld) throw new Refusal('the golden that git has is damaged');
      if (first.name === '') restoreGoldenFile(checkout, first);
      else restoreInCode(checkout, file, inFile);
    } catch (error) {
      failures.push({ changes: inFile, reason: messageOf(error) });
    }
  }
  return failures;
}
