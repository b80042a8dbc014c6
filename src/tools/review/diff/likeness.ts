// Measures how similar two goldens are. Frames and blanks do not count, or all mostly empty screens would be alike.
import { getOrCreate, itemAt } from '../../../support/collections.js';

/** How often each word, and each line with words, occurs in a golden. Lines tell apart screens with the same words. */
export type Words = ReadonlyMap<string, number>;

const WORD = /[\p{L}\p{N}]+/gu;

export function wordsOf(golden: string): Words {
  const words = new Map<string, number>();
  for (const [line] of golden.matchAll(/[│*].*/g)) {
    const inLine = line.match(WORD) ?? [];
    if (inLine.length === 0) continue;
    const counted = line.startsWith('*') ? [line] : [line, ...inLine];
    for (const word of counted) words.set(word, (words.get(word) ?? 0) + 1);
  }
  return words;
}

/** From 0 for no word in common to 1 for the same words. */
export function likeness(first: Words, second: Words): number {
  let common = 0;
  let total = 0;
  for (const [word, times] of first) {
    common += Math.min(times, second.get(word) ?? 0);
    total += times;
  }
  for (const times of second.values()) total += times;
  return total === 0 ? 0 : (2 * common) / total;
}

/** The words of a name or a line, each once. */
export const wordSetOf = (text: string): Words => new Map(text.match(WORD)?.map((word) => [word, 1]));

/** A golden is compared with at most this many others, so that the time stays linear. */
const MOST_CANDIDATES = 12;
/** Two goldens whose likeness is no higher than this are unrelated. */
const LEAST_LIKENESS = 0.5;

/** Finds, among many texts, those that may be like another. */
export class WordIndex {
  /** The indexes of the texts that hold each word. */
  readonly #holders = new Map<string, number[]>();

  constructor(texts: readonly Words[]) {
    for (const [index, words] of texts.entries()) {
      for (const word of words.keys()) getOrCreate(this.#holders, word, () => []).push(index);
    }
  }

  /** The indexes of the texts that share the rarest of `words`. */
  candidatesFor(words: Words): number[] {
    const lists = [...words.keys()].map((word) => this.#holders.get(word) ?? []).sort((a, b) => a.length - b.length);
    const candidates = new Set<number>();
    for (const list of lists) {
      if (candidates.size >= MOST_CANDIDATES) break;
      for (const index of list.slice(0, MOST_CANDIDATES - candidates.size)) candidates.add(index);
    }
    return [...candidates];
  }
}

/** Pairs removed goldens with the added ones that are most like them. The result maps each to its partner. */
export function findLookalikes<Golden extends { readonly text: string }>(
  gone: readonly Golden[],
  come: readonly Golden[],
): Map<Golden, Golden> {
  if (gone.length === 0 || come.length === 0) return new Map();
  const newWords = come.map(({ text }) => wordsOf(text));
  const index = new WordIndex(newWords);
  const pairs = gone.flatMap((from) => {
    const words = wordsOf(from.text);
    return index
      .candidatesFor(words)
      .map((at) => ({ from, to: itemAt(come, at), score: likeness(words, itemAt(newWords, at)) }));
  });
  const partners = new Map<Golden, Golden>();
  for (const { from, to, score } of pairs.sort((a, b) => b.score - a.score)) {
    if (score > LEAST_LIKENESS && !partners.has(from) && !partners.has(to)) partners.set(from, to).set(to, from);
  }
  return partners;
}
