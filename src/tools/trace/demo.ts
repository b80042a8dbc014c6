// A trace as a demo that plays in a loop: which of its screens to show, and for how long.
import type { Grid } from '../../screen/cells/grid.js';
import { isBlankRow } from '../../screen/cells/look.js';
import { type Theme, themeOf } from '../../screen/render/theme.js';
import { itemAt } from '../../support/collections.js';
import { unpacker } from './packed-screens.js';
import type { Timeline } from './timeline.js';

export interface DemoFrame {
  /** Equal rows of different frames are the same object. */
  readonly grid: Grid;
  readonly theme: Theme;
  readonly seconds: number;
}

export interface Demo {
  /** The size of its largest frame. */
  readonly cols: number;
  readonly rows: number;
  readonly frames: readonly DemoFrame[];
}

// Limits on how long a frame shows, since a test runs far faster than a person reads, but may also wait a long time.
const SHORTEST_SECONDS = 0.06;
const SHORTEST_STEP_SECONDS = 0.7;
const LONGEST_SECONDS = 2;

const showsSomething = ({ rows }: Grid): boolean => !rows.every(isBlankRow);

/** It starts at the first paint, and ends on the last screen that showed something. */
export function toDemo(timeline: Timeline, theme: Theme): Demo {
  const unpack = unpacker(timeline, timeline.widths);
  const all = timeline.frames.map((frame, index) => ({
    index,
    grid: unpack(frame),
    realSeconds: (timeline.frames[index + 1]?.time ?? Infinity) - frame.time,
  }));
  const painted = all.filter(({ grid }) => showsSomething(grid));
  const last = painted.at(-1) ?? itemAt(all, -1);
  // A paint may come in several pieces, and the first frame is also the preview.
  const seen = new Set(timeline.steps.flatMap(({ before, after }) => [before, after]));
  const first = painted.find(({ index, realSeconds }) => realSeconds >= SHORTEST_SECONDS || seen.has(index)) ?? last;
  // A short blank between a clear and a redraw would become a flash.
  const shown = all
    .slice(first.index, last.index + 1)
    .filter(({ grid, realSeconds }) => realSeconds >= SHORTEST_SECONDS || showsSomething(grid));
  const results = new Set(timeline.steps.map(({ after }) => after));
  const frames = shown.map(({ index, grid, realSeconds }): DemoFrame => {
    const shortest = results.has(index) ? SHORTEST_STEP_SECONDS : SHORTEST_SECONDS;
    const seconds = index === last.index ? LONGEST_SECONDS : Math.min(Math.max(realSeconds, shortest), LONGEST_SECONDS);
    return { grid, theme: themeOf(grid, theme), seconds };
  });
  const cols = frames.reduce((most, { grid }) => Math.max(most, grid.cols), 1);
  const rows = frames.reduce((most, { grid }) => Math.max(most, grid.rows.length), 1);
  return { cols, rows, frames };
}
