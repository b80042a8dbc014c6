import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RawOutput } from '../../../src/session/state/raw-output.js';

const chunks = fc.array(fc.string({ unit: 'binary' }));

test('it gives back what was written, in all and since any chunk', () => {
  fc.assert(
    fc.property(chunks, chunks, (earlier, later) => {
      const output = new RawOutput();
      for (const chunk of earlier) output.append(chunk);
      const earlierLength = output.totalLength;
      for (const chunk of later) output.append(chunk);
      expect(output.text).toBe([...earlier, ...later].join(''));
      expect(output.since(earlierLength)).toBe(later.join(''));
    }),
  );
});

test('it keeps the last million bytes in whole characters, and counts all', () => {
  const output = new RawOutput();
  for (let chunk = 0; chunk < 10; chunk++) output.append('語'.repeat(100_000));
  output.append('end');
  expect(output.totalLength).toBe(1_000_003);
  expect(output.text === `${'語'.repeat(333_332)}end`).toBe(true);
  expect(output.since(0).length).toBe(output.text.length);
  expect(output.since(999_999)).toBe('語end');
});
