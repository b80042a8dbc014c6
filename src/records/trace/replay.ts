import { createEngine } from '../../emulator/emulator.js';
import { printStyledLine } from '../../screen/golden/styled-line.js';
import type { Row } from '../../screen/grid/grid.js';
import { sameLook } from '../../screen/grid/look.js';
import { resolveTheme } from '../../screen/render/theme.js';
import type { Screen } from '../../screen/screen.js';
import { getOrCreate } from '../../support/collections.js';
import { required } from '../../support/required.js';
import type { Cast } from './cast.js';
import { FrameSampler, type Frame } from './frame-sampler.js';
import type { Timeline, TimelineStep } from './timeline.js';

/** Output that follows within this many seconds belongs to the same paint. */
const SAME_PAINT_SECONDS = 0.004;

interface Mark {
  readonly time: number;
  readonly label: string;
  /** What was on screen at that moment. */
  readonly frame: Frame;
}

/** A wait, an assertion or an exit is marked as it ends. An input is marked as it begins. */
const MARKED_AT_ITS_END = /^(?:passed: |FAILED: |exited with |was ended by )/;

function toSteps(marks: readonly Mark[], frames: readonly Frame[]): TimelineStep[] {
  const indexes = new Map(frames.map((frame, index) => [frame, index]));
  const frameAt = (mark: Mark | undefined): number | undefined => mark && indexes.get(mark.frame);
  return marks.map((mark, index) => {
    const { time, label } = mark;
    const own = required(frameAt(mark));
    const span = MARKED_AT_ITS_END.test(label)
      ? { before: frameAt(marks[index - 1]) ?? 0, after: own }
      : { before: own, after: frameAt(marks[index + 1]) ?? frames.length - 1 };
    return { time, label, hasFailed: label.startsWith('FAILED: '), ...span };
  });
}

function toTimeline({ command, theme, widths }: Cast, marks: readonly Mark[], sampler: FrameSampler): Timeline {
  const kept = sampler.kept();
  const lines = new Map<string, number>();
  const knownRows = new Map<Row, number>();
  const indexOf = (row: Row): number =>
    getOrCreate(knownRows, row, () => getOrCreate(lines, printStyledLine(row, 'last text'), () => lines.size));
  const frames = kept.map(({ time, grid }) => ({
    time,
    cols: grid.cols,
    rows: grid.rows.map(indexOf),
    cursor: grid.cursor,
  }));
  return {
    name: command,
    theme: resolveTheme(theme),
    widths,
    lines: [...lines.keys()],
    frames,
    steps: toSteps(marks, kept),
    skippedFrames: sampler.count - kept.length,
  };
}

/** Plays a trace, and gives its last screen and its timeline. */
export function replay(cast: Cast): { screen: Screen; timeline: Timeline } {
  const { cols, rows, widths, theme, events } = cast;
  const engine = createEngine({ cols, rows, widths, theme, scrollback: 0 }, () => {});
  const sampler = new FrameSampler({ time: 0, grid: engine.screen().grid });
  const marks: Mark[] = [];
  for (const [index, [time, code, data]] of events.entries()) {
    if (code === 'm') marks.push({ time, label: data, frame: sampler.pin() });
    if (code === 'r') engine.resize(...(data.split('x').map(Number) as [number, number]));
    if (code === 'o') engine.feed(data);
    const next = events[index + 1];
    if (!next) engine.end();
    const { latest } = sampler;
    const isPaintGoingOn =
      next?.[1] === 'o' && next[0] - time < SAME_PAINT_SECONDS && time - latest.time < SAME_PAINT_SECONDS * 10;
    if (!isPaintGoingOn && !sameLook(latest.grid, engine.screen().grid)) {
      sampler.add({ time, grid: engine.screen().grid });
    }
  }
  sampler.pin();
  return { screen: engine.screen(), timeline: toTimeline(cast, marks, sampler) };
}
