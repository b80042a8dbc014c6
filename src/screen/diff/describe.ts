// Describes a list of changes, as text and as pictures. Changes that differ only in location are reported once.
import { getOrCreate, itemAt } from '../../support/collections.js';
import { count } from '../../support/text.js';
import type { Content } from '../cells/content.js';
import type { Span } from '../cells/grid.js';
import { drawPicture, type PictureOptions } from '../render/picture.js';
import type { Change, Words } from './change.js';

const FEWEST_TOLD_ONCE = 3;
const MOST_LINES = 12;
const MOST_NAMES = 4;
/** The most changes that a message describes. */
const MOST_CHANGES_READ = 5000;
/** A change repeated in more rows than this is marked once, since marking each would double the picture's height. */
const MOST_ROWS_MARKED_ALIKE = 6;

/** Groups items that describe the same change, if there are enough of them. A group takes its first item's position. */
export function gatherAlike<Item>(items: readonly Item[], wordsOf: (item: Item) => Words): Item[][] {
  const alike = new Map<string, Item[]>();
  const lists = items.map((item) => getOrCreate(alike, wordsOf(item).what, () => []));
  for (const [index, item] of items.entries()) itemAt(lists, index).push(item);
  return items.flatMap((item, index) => {
    const list = itemAt(lists, index);
    if (list.length < FEWEST_TOLD_ONCE) return [[item]];
    return list[0] === item ? [list] : [];
  });
}

function rowsTouchedBy(changes: readonly Change[]): number[] {
  return [...new Set(changes.flatMap(({ before, after }) => (after[0] ?? before[0])?.row ?? []))];
}

/** `fg green → red, in 5 places: "a", "b" and 3 more`. */
export function describeRepeated(what: string, names: readonly string[], mostNames: number = Infinity): string {
  const distinct = [...new Set(names)].filter(Boolean);
  const rest = distinct.length > mostNames ? ` and ${names.length - mostNames} more` : '';
  const list = distinct.length > 0 ? `: ${distinct.slice(0, mostNames).join(', ')}${rest}` : '';
  return `${what}, in ${names.length} places${list}`;
}

function describeAlike(alike: readonly Words[], mostNames?: number): string {
  const { what, line } = itemAt(alike, 0);
  const names = alike.map(({ name }) => name);
  return alike.length === 1 ? line : describeRepeated(what, names, mostNames);
}

/** Describes every change. */
export function describeWords(words: readonly Words[]): string[] {
  return gatherAlike(words, (each) => each).map((alike) => describeAlike(alike));
}

const gatherFirstChanges = (changes: readonly Change[]): Change[][] =>
  gatherAlike(changes.slice(0, MOST_CHANGES_READ), (change) => change.words());

/** The first changes, for a message. */
export function listChanges(changes: readonly Change[]): string[] {
  const told = gatherFirstChanges(changes).slice(0, MOST_LINES);
  const lines = told.map((alike) =>
    describeAlike(
      alike.map((change) => change.words()),
      MOST_NAMES,
    ),
  );
  const untoldCount = changes.length - told.flat().length;
  return untoldCount > 0 ? [...lines, `and ${count(untoldCount, 'more change')}`] : lines;
}

/** The cells that some changes touch on one side. */
export const marksOf = (changes: readonly Change[], side: 'before' | 'after'): Span[] =>
  changes.flatMap((change) => change[side]);

export interface PairOptions extends Pick<PictureOptions, 'color' | 'mostCols'> {
  /** Draws one picture whenever both would be the same, and not only if the same change is all over them. */
  readonly mergesEqual?: boolean;
}

/** Draws both sides under their labels, marking the changed cells. A change repeated in many rows is marked once. */
export function drawChanges(
  [before, after]: readonly [Content, Content],
  changes: readonly Change[],
  labels: readonly [string, string],
  { mergesEqual, ...options }: PairOptions,
): string {
  const isAllOver = (alike: readonly Change[]): boolean => rowsTouchedBy(alike).length > MOST_ROWS_MARKED_ALIKE;
  const gathered = gatherFirstChanges(changes);
  const marked = gathered.flatMap((alike) => (isAllOver(alike) ? alike.slice(0, 1) : alike));
  const oldPicture = drawPicture(before, { ...options, marks: marksOf(marked, 'before') });
  const picture = drawPicture(after, { ...options, marks: marksOf(marked, 'after') });
  if (oldPicture === picture && (mergesEqual || gathered.some(isAllOver))) {
    return `${labels.join(' and ')}, with the same text:\n${picture}`;
  }
  return `${labels[0]}:\n${oldPicture}\n\n${labels[1]}:\n${picture}`;
}
