import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findBoundary } from '../../../src/tools/explore/boundary.js';
import { resizeTo, type Run, sizesIn } from '../../../src/tools/explore/options.js';

const LIMITS = { home: { cols: 80, rows: 24 }, least: { cols: 2, rows: 1 } };
const limits = fc.record({ cols: fc.integer({ min: 2, max: 78 }), rows: fc.integer({ min: 1, max: 22 }) });

function boundaryOf(fails: (size: { cols: number; rows: number }) => boolean) {
  async function play(run: Run) {
    const index = sizesIn(run).findIndex(fails);
    return index < 0 ? undefined : { run: { actions: run.actions.slice(0, index + 1) } };
  }
  return findBoundary({ actions: [resizeTo(LIMITS.least)] }, LIMITS, play);
}

test('where either side is enough to fail, both limits are found', async () => {
  const property = fc.asyncProperty(limits, async (most) => {
    const boundary = await boundaryOf(({ cols, rows }) => cols <= most.cols || rows <= most.rows);
    expect(boundary?.safe).toEqual({ cols: most.cols + 1, rows: most.rows + 1 });
  });
  await fc.assert(property);
});

test('where it takes both sides, the corner is found', async () => {
  const property = fc.asyncProperty(limits, async (most) => {
    const boundary = await boundaryOf(({ cols, rows }) => cols <= most.cols && rows <= most.rows);
    expect(boundary?.largest).toEqual([most]);
  });
  await fc.assert(property);
});

test('a single width that fails is found', async () => {
  const property = fc.asyncProperty(limits, async (most) => {
    const boundary = await boundaryOf(({ cols }) => cols === 2 || cols === most.cols);
    expect(boundary?.largest).toEqual([{ cols: most.cols, rows: 24 }]);
  });
  await fc.assert(property);
});
