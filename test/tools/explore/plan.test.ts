import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Action } from '../../../src/emulator/input/action.js';
import type { Finding } from '../../../src/tools/explore/finding.js';
import { planRuns } from '../../../src/tools/explore/plan.js';
import { shrink } from '../../../src/tools/explore/shrink.js';
import { rounds } from '../../helpers/rounds.js';

const HOME = { cols: 80, rows: 24 };

test('a plan has its number of steps, only the listed inputs, and no window below minSize', () => {
  const options = fc.record({
    keys: fc.subarray(['Up', 'q', 'x']),
    quit: fc.constant('q'),
    minSize: fc.record({ cols: fc.integer({ min: 2, max: 80 }), rows: fc.integer({ min: 1, max: 24 }) }),
    steps: fc.integer({ min: 1, max: 400 }),
    seed: fc.nat(),
  });
  const property = fc.property(options, (given) => {
    const runs = [...planRuns(given, HOME)];
    const actions = runs.flatMap((run) => run.actions);
    const keys = actions.flatMap(({ call, args }) => (call === 'resize' ? [] : args));
    const resizes = actions.flatMap(({ call, args }) => (call === 'resize' ? [{ cols: args[0], rows: args[1] }] : []));
    const sizes = [...resizes, ...runs.flatMap((run) => run.size ?? [])];
    expect(actions).toHaveLength(given.steps);
    expect(keys.filter((key) => key === 'q' || !given.keys.includes(key as string))).toEqual([]);
    expect(sizes.filter(({ cols, rows }) => cols < given.minSize.cols || rows < given.minSize.rows)).toEqual([]);
  });
  fc.assert(property, { numRuns: rounds(300) });
});

test('the random runs of one plan differ', () => {
  const runs = [...planRuns({ keys: ['Up', 'Down'], steps: 1000 }, HOME)].map((run) => JSON.stringify(run));
  expect(new Set(runs).size).toBe(runs.length);
});

test('shrinking leaves just the actions that a bug needs', async () => {
  const all = Array.from({ length: 40 }, (_, index): Action => ({ call: 'type', args: [String(index)] }));
  const property = fc.asyncProperty(fc.subarray(all, { maxLength: 4 }), async (needed) => {
    const play = async (actions: readonly Action[]) =>
      needed.every((action) => actions.includes(action)) ? ({ run: { actions } } as Finding) : undefined;
    let shortest = (await play(all))!;
    for await (const shorter of shrink(shortest, play)) {
      shortest = shorter;
    }
    expect(shortest.run.actions).toEqual(needed);
  });
  await fc.assert(property);
});
