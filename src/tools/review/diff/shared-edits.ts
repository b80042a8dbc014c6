// What the changes of several goldens have in common.
import type { LoneRow, Words } from '../../../screen/diff/change.js';
import { describeRepeated, gatherAlike } from '../../../screen/diff/describe.js';
import { itemAt } from '../../../support/collections.js';

export interface SharedEdit extends Words {
  /**
   * Set for a row that all the goldens have lost or gained at one place, but with different text. A screen has a fixed
   * height, so a row that is inserted in all of them pushes out another, and one that is removed brings another in.
   */
  readonly texts?: string[];
}

/** A row that has left the screen needs no reading, so only this many are quoted. New rows are all quoted. */
const MOST_REMOVED_TEXTS = 5;

/** Edits can have something in common only if this is the same. */
export const kindOf = ({ what, loneRow }: Words): string => loneRow?.fate ?? what;

/** What two changes have in common, if that fully describes each of them. */
function commonEdit(first: SharedEdit, second: SharedEdit): SharedEdit | undefined {
  const isSamePlace = first.loneRow?.fate === second.loneRow?.fate && first.loneRow?.row === second.loneRow?.row;
  if (first.loneRow && (first.what !== second.what || first.texts)) {
    return isSamePlace ? { ...first, texts: first.texts ?? [first.loneRow.text] } : undefined;
  }
  if (first.what !== second.what) return undefined;
  const subjects = first.subjects.filter((subject) => second.subjects.includes(subject));
  const loneRow = isSamePlace ? first.loneRow : undefined;
  return subjects.length > 0 || first.subjects.length === 0 ? { ...first, subjects, loneRow } : undefined;
}

/** Whether each row with different texts is explained by an opposite change, which is the same in all the goldens. */
function areTextsExplained(edits: readonly SharedEdit[], originals: readonly Words[]): boolean {
  const countOf = (fate: LoneRow['fate'], varies: boolean): number =>
    edits.filter(({ texts }, index) => originals[index]?.loneRow?.fate === fate && (texts !== undefined) === varies)
      .length;
  return (
    countOf('removed', true) <= countOf('inserted', false) && countOf('inserted', true) <= countOf('removed', false)
  );
}

/** What a group's edits have in common with those of one more golden, if that fully describes it. It then joins them. */
export function commonEdits(shared: readonly SharedEdit[], edits: readonly Words[]): SharedEdit[] | undefined {
  const common: SharedEdit[] = [];
  for (const [index, edit] of shared.entries()) {
    const both = commonEdit(edit, itemAt(edits, index));
    if (!both) return undefined;
    common.push(both);
  }
  if (!areTextsExplained(common, edits)) return undefined;
  // The copy does not keep the golden's file in memory, as a slice of it would.
  for (const [index, { texts }] of common.entries()) texts?.push(structuredClone(edits[index]?.loneRow?.text ?? ''));
  return common;
}

function describeSharedEdit({ what, subjects: [subject] }: Words): string {
  return subject === undefined ? what : `${subject}: ${what}`;
}

/** The edits that remain after removing those of `base`, if `edits` contains them all in the same order. */
export function editsBeyond(edits: readonly SharedEdit[], base: readonly SharedEdit[]): SharedEdit[] | undefined {
  const beyond: SharedEdit[] = [];
  let found = 0;
  for (const edit of edits) {
    const wanted = base[found];
    const common = wanted && commonEdit(wanted, edit);
    const isShared =
      common && common.texts === wanted.texts && describeSharedEdit(common) === describeSharedEdit(wanted);
    if (isShared) found++;
    // The text of a new row must still be told.
    if (!isShared || (wanted.texts && edit.loneRow?.fate === 'inserted')) beyond.push(edit);
  }
  return found === base.length && beyond.length > 0 ? beyond : undefined;
}

function describeDifferentRows({ fate, row }: LoneRow, texts: readonly string[], quotesTexts: boolean): string[] {
  const news = fate === 'removed' ? `row ${row} is pushed out` : `row ${row} comes into view`;
  if (!quotesTexts) return [news];
  const distinct = [...new Set(texts)];
  const quoted = fate === 'removed' ? distinct.slice(0, MOST_REMOVED_TEXTS) : distinct;
  const rest = distinct.length > quoted.length ? [`and ${distinct.length - quoted.length} more`] : [];
  return [`${news}, with different texts:`, ...[...quoted, ...rest].map((line) => `  ${line}`)];
}

/** What an edit has changed, in words that fit each golden that shares it. */
export const nameOf = ({ name, subjects: [subject = ''] }: SharedEdit): string => (name === 'blanks' ? name : subject);

/** The changes that many goldens share. */
export function describeShared(edits: readonly SharedEdit[], quotesTexts: boolean): string[] {
  const keyOf = (edit: SharedEdit): Words => (edit.texts ? { ...edit, what: edit.name } : edit);
  return gatherAlike(edits, keyOf).flatMap((alike) => {
    const first = itemAt(alike, 0);
    if (first.texts && first.loneRow) return describeDifferentRows(first.loneRow, first.texts, quotesTexts);
    const names = alike.map(nameOf);
    return alike.length === 1 ? describeSharedEdit(first) : describeRepeated(first.what, names);
  });
}
