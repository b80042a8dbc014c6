import fc from 'fast-check';
import { expect, test } from 'vitest';
import { align, isWholePair } from '../../src/support/align.js';

const keys = fc.array(fc.constantFrom('a', 'b', 'c', ''), { maxLength: 7 });

function longestCommon([old, ...oldRest]: string[], [current, ...rest]: string[]): number {
  if (old === undefined || current === undefined) {
    return 0;
  }
  if (old === current) {
    return 1 + longestCommon(oldRest, rest);
  }
  return Math.max(longestCommon(oldRest, [current, ...rest]), longestCommon([old, ...oldRest], rest));
}

test('each item stands once and in order, and as many as can be have an equal partner', () => {
  fc.assert(
    fc.property(keys, keys, (oldKeys, newKeys) => {
      const pairs = align(oldKeys, newKeys);
      const whole = pairs.filter(isWholePair);
      expect(pairs.flatMap(({ old }) => old ?? [])).toEqual([...oldKeys.keys()]);
      expect(pairs.flatMap(({ current }) => current ?? [])).toEqual([...newKeys.keys()]);
      expect(whole.map(({ old }) => oldKeys[old])).toEqual(whole.map(({ current }) => newKeys[current]));
      expect(whole).toHaveLength(longestCommon(oldKeys, newKeys));
    }),
  );
});

test('lists too long for a table still find their equal items', () => {
  const numbers = Array.from({ length: 100_000 }, (_, index) => String(index));
  const edited = ['new', ...numbers.toSpliced(50_000, 3)];
  expect(align(numbers, edited).filter(isWholePair)).toHaveLength(99_997);
});
