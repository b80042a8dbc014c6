// Pairs each test's old goldens with its new ones.
import type { FoundGolden } from '../../../goldens/storage/find.js';
import { align, isWholePair, stretchesBetween } from '../../../support/align.js';
import { getOrCreate, itemAt } from '../../../support/collections.js';
import { likeness, wordsOf } from './likeness.js';

/** A golden before and after a change. One side is missing if its test has no partner for it. */
export interface GoldenPair<Golden> {
  readonly from: Golden | undefined;
  readonly to: Golden | undefined;
}

interface Sides<Golden> {
  readonly old: Golden[];
  readonly current: Golden[];
}

const textOf = ({ text }: FoundGolden): string => text;

function pairByPosition<Golden extends FoundGolden>({ old, current }: Sides<Golden>): GoldenPair<Golden>[] {
  const length = Math.max(old.length, current.length);
  return Array.from({ length }, (_, index) => ({ from: old[index], to: current[index] }));
}

/** If one side has more goldens, pairs the ones that are most alike. */
function pairByLikeness<Golden extends FoundGolden>(sides: Sides<Golden>): GoldenPair<Golden>[] {
  const { old, current } = sides;
  if (old.length === current.length || old.length === 0 || current.length === 0) return pairByPosition(sides);
  const oldWords = old.map(textOf).map(wordsOf);
  const words = current.map(textOf).map(wordsOf);
  const change = (from: number, to: number): number => 1 - likeness(itemAt(oldWords, from), itemAt(words, to));
  const pairs = align(old.map(textOf), current.map(textOf), { change, remove: () => 1, insert: () => 1 });
  return pairs.map((pair) => ({ from: old[pair.old ?? -1], to: current[pair.current ?? -1] }));
}

/** Unchanged goldens that are still in order have only shifted position, so they are paired with each other. */
function pairWithinTest<Golden extends FoundGolden>(sides: Sides<Golden>): GoldenPair<Golden>[] {
  const { old, current } = sides;
  const kept = align(old.map(textOf), current.map(textOf)).filter(isWholePair);
  const keptInPlace = old.filter(({ text }, index) => text === current[index]?.text);
  if (old.length === current.length && keptInPlace.length >= kept.length) return pairByPosition(sides);
  const stretches = stretchesBetween(old, current, kept);
  const goneTexts = new Set(stretches.flatMap((stretch) => stretch.old.map(textOf)));
  const isReordered = stretches.some((stretch) => stretch.current.some(({ text }) => goneTexts.has(text)));
  return isReordered ? pairByPosition(sides) : stretches.flatMap(pairByLikeness);
}

/** The goldens of a file that differ, test by test. */
export function pairGoldens<Golden extends FoundGolden>(
  old: readonly Golden[],
  current: readonly Golden[],
): GoldenPair<Golden>[] {
  const tests = new Map<string, Sides<Golden>>();
  const goldensOf = (owner: string): Sides<Golden> => getOrCreate(tests, owner, () => ({ old: [], current: [] }));
  for (const found of current) goldensOf(found.owner).current.push(found);
  for (const found of old) goldensOf(found.owner).old.push(found);
  return [...tests.values()].flatMap(pairWithinTest).filter(({ from, to }) => from?.text !== to?.text);
}
