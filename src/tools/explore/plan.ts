// Plans the runs to try. They depend only on the options and the program's usual size, never on what the program does.
import fc from 'fast-check';
import type { Action } from '../../emulator/input/action.js';
import { MAX_SIZE } from '../../screen/cells/grid.js';
import type { Size } from '../../session/session.js';
import {
  atLeast,
  DEFAULT_SEED,
  DEFAULT_STEPS,
  type ExploreOptions,
  isSameSize,
  minSizeOf,
  pressesOf,
  resizeTo,
  type Run,
} from './options.js';

/** A longer run reaches deeper states, and takes longer to shrink. */
const ACTIONS_PER_RUN = 60;
/** A key that is held for this long reaches the end of most lists. */
const MOST_REPEATS = 30;
const LARGE: Size = { cols: 250, rows: 80 };
const TINY: Size = { cols: 12, rows: 5 };

/** The distinct sizes, each enlarged to at least `least`, without the usual size `home`. */
function usableSizes(sizes: readonly Size[], home: Size, least: Size): Size[] {
  const usable = sizes.map((size) => atLeast(least, size)).filter((size) => !isSameSize(size, home));
  return usable.filter((size, index) => usable.findIndex((other) => isSameSize(size, other)) === index);
}

/** The smallest changes come first, so that a finding names a size that people may really have. */
function sweptSizes(home: Size, least: Size): Size[] {
  const { cols, rows } = home;
  const sizes = [
    { cols: cols - 1, rows },
    { cols, rows: rows - 1 },
    { cols: Math.min(cols + 1, MAX_SIZE), rows: Math.min(rows + 1, MAX_SIZE) },
    { cols: Math.floor(cols / 2), rows: Math.floor(rows / 2) },
    { cols: 20, rows },
    { cols, rows: 5 },
    TINY,
    { cols, rows: 2 },
    { cols: 2, rows },
    { cols, rows: 1 },
    { cols: 2, rows: 1 },
    { cols: LARGE.cols, rows },
    { cols, rows: LARGE.rows },
  ];
  return usableSizes(sizes, home, least);
}

/** A layout often fails at the one size that leaves no room for its content, so every small size is tried. */
function narrowingSizes(home: Size, least: Size): Size[] {
  const downFrom = (most: number): number[] => Array.from({ length: most }, (_, index) => most - index);
  const narrow = downFrom(TINY.cols).map((cols) => ({ ...home, cols }));
  const low = downFrom(TINY.rows).map((rows) => ({ ...home, rows }));
  return usableSizes([...narrow, ...low], home, least);
}

function inputsOf(options: ExploreOptions): Action[] {
  const texts = [options.text ?? []].flat();
  return [...pressesOf(options), ...texts.map((text): Action => ({ call: 'type', args: [text] }))];
}

const clickAt = (row: number, col: number): Action => ({ call: 'mouse.click', args: [{ row, col }] });

const scrollAt = (row: number, col: number, deltaY: number): Action => ({
  call: 'mouse.wheel',
  args: [{ row, col, deltaY }],
});

/** A click is often off by a header or a border, so those on the edges come first. A negative place counts from the end. */
function edgeClicks({ cols, rows }: Size): Action[] {
  const middleRow = rows >> 1;
  const middleCol = cols >> 1;
  const clicks = [0, 1, 2, middleRow, -2, -1].flatMap((row) => [0, middleCol, -1].map((col) => clickAt(row, col)));
  return [...clicks, ...[-3, 30, -30].map((deltaY) => scrollAt(middleRow, middleCol, deltaY))];
}

function mouseActions({ cols, rows }: Size): fc.Arbitrary<Action[]> {
  const place = fc.tuple(fc.nat(rows - 1), fc.nat(cols - 1));
  const scroll = fc
    .tuple(place, fc.constantFrom(-3, -1, 1, 3))
    .map(([[row, col], deltaY]) => [scrollAt(row, col, deltaY)]);
  return fc.oneof(
    { weight: 3, arbitrary: place.map(([row, col]) => [clickAt(row, col)]) },
    { weight: 1, arbitrary: scroll },
  );
}

/** A few actions that belong together: a visit to another size, or an input that may be repeated. */
function gestures(inputs: readonly Action[], home: Size, least: Size): fc.Arbitrary<Action[]> {
  const sizeUpTo = (most: Size): fc.Arbitrary<Action> =>
    fc.record({ cols: fc.nat(most.cols), rows: fc.nat(most.rows) }).map((size) => resizeTo(atLeast(least, size)));
  const resize = fc.oneof(sizeUpTo(TINY), sizeUpTo(home), sizeUpTo(home), sizeUpTo(LARGE));
  const resizes = fc.oneof(
    resize.map((away) => [away]),
    resize.map((away) => [resizeTo(home), away, resizeTo(home)]),
    resize.map((away) => [away, resizeTo(home)]),
  );
  if (inputs.length === 0) return resizes;
  const repeats = fc.oneof(
    { weight: 14, arbitrary: fc.constant(1) },
    { weight: 5, arbitrary: fc.integer({ min: 2, max: 5 }) },
    { weight: 1, arbitrary: fc.integer({ min: 6, max: MOST_REPEATS }) },
  );
  const repeated = fc
    .tuple(fc.constantFrom(...inputs), repeats)
    .map(([input, times]) => Array<Action>(times).fill(input));
  return fc.oneof({ weight: 4, arbitrary: repeated }, { weight: 1, arbitrary: resizes });
}

/** Each input is held down in turn, and then tried in the smallest window. */
function heldInputs(inputs: readonly Action[], least: Size, mostActions: number): Action[] {
  const repeats = Math.min(Math.floor(mostActions / inputs.length), MOST_REPEATS);
  const held = inputs.flatMap((input) => Array<Action>(repeats).fill(input));
  return inputs.length === 0 ? [] : [...held, resizeTo(least), ...inputs];
}

function* randomActions(arbitrary: fc.Arbitrary<Action[]>, seed: number): Generator<Action[]> {
  for (let run = 0; ; run++) {
    // Each run has its own seed, so that raising `steps` keeps the earlier runs the same.
    const parameters = { seed: seed + run / 2 ** 20, numRuns: ACTIONS_PER_RUN, unbiased: true, examples: [] };
    yield fc.sample(arbitrary, parameters).flat().slice(0, ACTIONS_PER_RUN);
  }
}

/**
 * For a program that has turned out to need `accepted`: the windows just above that, and the smallest ones of
 * `before`, which it must refuse without a crash.
 */
export function runsAround(accepted: Size, before: Size, home: Size): Run[] {
  const sides = (['cols', 'rows'] as const).filter((side) => accepted[side] > before[side]);
  const justAbove = sides.flatMap((side) =>
    [4, 3, 2, 1, 0].map((more) => ({ ...home, [side]: accepted[side] + more })),
  );
  const smallest = sides.map((side) => ({ actions: [resizeTo({ ...home, [side]: before[side] })] }));
  return [{ actions: [...justAbove, accepted].map(resizeTo) }, ...smallest];
}

/**
 * Yields a run that only quits, clicks on the edges, the sweep of sizes, starts in small windows, the program's life,
 * held inputs, and random actions until the steps run out.
 */
export function* planRuns(options: ExploreOptions, home: Size): Generator<Run> {
  const { steps = DEFAULT_STEPS, seed = DEFAULT_SEED } = options;
  const least = minSizeOf(options);
  const inputs = inputsOf(options);
  let stepsLeft = steps;
  function* runOf(actions: readonly Action[]): Generator<Run> {
    const affordable = actions.slice(0, stepsLeft);
    stepsLeft -= affordable.length;
    if (affordable.length > 0) yield { actions: affordable };
  }

  if (options.quit !== undefined) yield { actions: [] };
  if (options.mouse) yield* runOf(edgeClicks(home));
  const trips = sweptSizes(home, least).flatMap((size) => [size, home]);
  yield* runOf([...trips, ...narrowingSizes(home, least)].map(resizeTo));
  for (const size of usableSizes([TINY, least], home, least)) yield { size, actions: [] };
  for (const last of ['suspend', 'hangUp'] as const) {
    if (options.checks?.[last] !== false) yield { actions: [], last };
  }
  yield* runOf(heldInputs(inputs, least, DEFAULT_STEPS / 4));
  const withoutMouse = gestures(inputs, home, least);
  const all = options.mouse ? fc.oneof(withoutMouse, mouseActions(home)) : withoutMouse;
  for (const actions of randomActions(all, seed)) {
    if (stepsLeft === 0) return;
    yield* runOf(actions);
  }
}
