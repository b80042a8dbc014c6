// Measures how similar two goldens are. Frames and blanks do not count, or all mostly empty screens would be alike.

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

/** The likeness of the rows that only one of two goldens has. Shared rows are skipped: they may be a common header. */
export function likenessOfRest(first: string, second: string): number {
  const rowsOf = (golden: string): string[] =>
    Array.from(golden.matchAll(/│.*/g), ([row]) => row.match(WORD)?.join(' ') ?? '');
  const restOf = (golden: string, other: string): Words => {
    const otherRows = new Set(rowsOf(other));
    return wordSetOf(
      rowsOf(golden)
        .filter((row) => !otherRows.has(row))
        .join('\n'),
    );
  };
  const firstRest = restOf(first, second);
  const secondRest = restOf(second, first);
  return firstRest.size === 0 || secondRest.size === 0 ? 1 : likeness(firstRest, secondRest);
}
