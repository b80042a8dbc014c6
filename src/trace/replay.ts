import { createEngine } from '../emulator/emulator.js';
import { printStyledLine } from '../golden/styled-line.js';
import type { Row } from '../grid/grid.js';
import { sameLook } from '../grid/look.js';
import { resolveTheme } from '../render/theme.js';
import type { Screen } from '../screen/screen.js';
import { getOrCreate } from '../support/collections.js';
import { itemAt } from '../support/required.js';
import type { Cast } from './cast.js';
import type { Timeline } from './timeline.js';

const MOST_FRAMES = 500;
/** Output that follows within this many seconds belongs to the same paint. */
const SAME_PAINT_SECONDS = 0.004;

/** Plays a trace, and gives its last screen and its last frames. */
export function replay(cast: Cast): { screen: Screen; timeline: Timeline } {
  const { cols, rows, widths, theme, events } = cast;
  const engine = createEngine({ cols, rows, widths, theme, scrollback: 0 }, () => {});
  const shown = [{ time: 0, screen: engine.screen() }];
  const marks: { time: number; label: string; frame: number }[] = [];
  let dropped = 0;
  for (const [index, [time, code, data]] of events.entries()) {
    if (code === 'm') marks.push({ time, label: data, frame: dropped + shown.length - 1 });
    if (code === 'r') engine.resize(...(data.split('x').map(Number) as [number, number]));
    if (code === 'o') engine.feed(data);
    const next = events[index + 1];
    if (!next) engine.end();
    const last = itemAt(shown, -1);
    const isPaintGoingOn =
      next?.[1] === 'o' && next[0] - time < SAME_PAINT_SECONDS && time - last.time < SAME_PAINT_SECONDS * 10;
    if (isPaintGoingOn || sameLook(last.screen.grid, engine.screen().grid)) continue;
    shown.push({ time, screen: engine.screen() });
    if (shown.length <= MOST_FRAMES) continue;
    shown.shift();
    dropped++;
  }
  const lines = new Map<string, number>();
  const knownRows = new Map<Row, number>();
  const indexOf = (row: Row): number =>
    getOrCreate(knownRows, row, () => getOrCreate(lines, printStyledLine(row, 'last text'), () => lines.size));
  const frames = shown.map(({ time, screen: { grid } }) => ({
    time,
    cols: grid.cols,
    rows: grid.rows.map(indexOf),
    cursor: grid.cursor,
  }));
  const kept = marks
    .filter(({ frame }) => frame >= dropped)
    .slice(-2 * MOST_FRAMES)
    .map((mark) => ({ ...mark, frame: mark.frame - dropped }));
  return {
    screen: engine.screen(),
    timeline: { theme: resolveTheme(theme), widths, lines: [...lines.keys()], frames, marks: kept },
  };
}
