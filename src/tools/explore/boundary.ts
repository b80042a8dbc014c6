// Finds the largest window in which something still happens.
import type { Size } from '../../session/session.js';
import { atLeast, isSameSize, resizeTo, type Run, sizesIn } from './options.js';

const SIDES = ['cols', 'rows'] as const;
type Side = (typeof SIDES)[number];

/** Plays a run. If the thing happens, returns what is known of it, with the run up to there. */
type Trial<Found> = (run: Run) => Promise<Found | undefined>;

export interface Boundary<Found> {
  /** The largest windows in which it happens: one for each side that causes it alone, or else one for both. */
  readonly largest: readonly Size[];
  /** A `minSize` above which it does not. */
  readonly safe: Size;
  /** What has happened in the first of `largest`. */
  readonly found: Found;
  /** Whether it also happens in a window that is just one cell smaller than the usual one. */
  readonly needsOnlyAChange: boolean;
}

/** The run with each of its windows enlarged to at least `floor`. */
export function raise(run: Run, floor: Size): Run {
  const actions = run.actions.map((action) =>
    action.call === 'resize' ? resizeTo(atLeast(floor, { cols: action.args[0], rows: action.args[1] })) : action,
  );
  return { ...run, ...(run.size && { size: atLeast(floor, run.size) }), actions };
}

class BoundarySearch<Found extends { readonly run: Run }> {
  readonly #run: Run;
  readonly #home: Size;
  readonly #play: Trial<Found>;

  constructor(run: Run, home: Size, play: Trial<Found>) {
    this.#run = run;
    this.#home = home;
    this.#play = play;
  }

  /** Enlarges one side of `start` for as long as the thing happens. Returns undefined if it does not happen there. */
  async along(side: Side, start: Size): Promise<[Size, Found] | undefined> {
    const isHome = start[side] >= this.#home[side];
    const atStart = isHome ? undefined : await this.#playIn(start);
    if (!atStart) return undefined;
    let last: [Size, Found] = [start, atStart];
    let safe = this.#home[side];
    while (safe - last[0][side] > 1) {
      const size = { ...start, [side]: (last[0][side] + safe) >> 1 };
      const found = await this.#playIn(size);
      if (found) last = [size, found];
      else safe = size[side];
    }
    return (await this.#islandAbove(side, last[0])) ?? last;
  }

  /** A layout may fail at single sizes, which halving misses. One run that narrows the window step by step meets them. */
  async #islandAbove(side: Side, known: Size): Promise<[Size, Found] | undefined> {
    if (this.#run.actions.length !== 1) return undefined;
    const length = this.#home[side] - known[side] - 1;
    const sizes = Array.from({ length }, (_, index) => ({ ...known, [side]: this.#home[side] - 1 - index }));
    const narrowing = length > 0 ? await this.#play({ actions: sizes.map(resizeTo) }) : undefined;
    const size = narrowing && sizesIn(narrowing.run).at(-1);
    const found = size && (await this.#playIn(size));
    return found && [size, found];
  }

  #playIn(size: Size): Promise<Found | undefined> {
    return this.#play(raise(this.#run, size));
  }
}

/** Returns undefined if the run has no small window, or if the thing does not come again. `least` is the smallest allowed. */
export async function findBoundary<Found extends { readonly run: Run }>(
  run: Run,
  { home, least }: { readonly home: Size; readonly least: Size },
  play: Trial<Found>,
): Promise<Boundary<Found> | undefined> {
  const smallestOf = (side: Side): number => Math.min(home[side], ...sizesIn(run).map((size) => size[side]));
  const smallest = { cols: smallestOf('cols'), rows: smallestOf('rows') };
  if (isSameSize(smallest, home)) return undefined;
  const search = new BoundarySearch(run, home, play);
  const narrow = await search.along('cols', { ...home, cols: smallest.cols });
  const low = await search.along('rows', { ...home, rows: smallest.rows });
  const widened = narrow || low ? undefined : await search.along('cols', smallest);
  const both = widened && ((await search.along('rows', widened[0])) ?? widened);
  const [, found] = narrow ?? low ?? both ?? [];
  const safe = atLeast(least, { cols: ((narrow ?? both)?.[0].cols ?? 0) + 1, rows: (low?.[0].rows ?? 0) + 1 });
  const needsOnlyAChange = SIDES.some((side) => safe[side] > least[side] && safe[side] >= home[side]);
  const largest = [narrow, low, both].flatMap((each) => (each ? [each[0]] : []));
  return found && { largest, safe, found, needsOnlyAChange };
}
