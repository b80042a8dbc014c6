// A trace as an SVG that plays in a loop. It uses CSS alone, since a README or a pull request runs no script.
import type { Row } from '../../screen/cells/grid.js';
import { attachImages } from '../../screen/cells/stored-images.js';
import { rowFromStyledLine } from '../../screen/golden/styled-line.js';
import { drawImages } from '../../screen/render/draw-images.js';
import { drawCursor } from '../../screen/render/paint.js';
import { CELL_HEIGHT } from '../../screen/render/shapes.js';
import { rowToSvg, wrapSvg } from '../../screen/render/svg.js';
import type { Theme } from '../../screen/render/theme.js';
import { getOrCreate, itemAt } from '../../support/collections.js';
import type { Timeline, TimelineFrame } from './timeline.js';

// Limits on how long a frame shows, since a test runs far faster than a person reads, but may also wait a long time.
const SHORTEST_SECONDS = 0.06;
const SHORTEST_STEP_SECONDS = 0.7;
const LONGEST_SECONDS = 2;

function secondsOfFrames({ frames, steps }: Timeline): number[] {
  const results = new Set(steps.map(({ after }) => after));
  return frames.map(({ time }, index) => {
    const real = (frames[index + 1]?.time ?? Infinity) - time;
    const shortest = results.has(index) ? SHORTEST_STEP_SECONDS : SHORTEST_SECONDS;
    return Math.min(Math.max(real, shortest), LONGEST_SECONDS);
  });
}

/** The frames are stacked vertically on a strip, which jumps from one frame to the next. */
function stripStyle(seconds: readonly number[], pitch: number): string {
  const total = seconds.reduce((sum, each) => sum + each, 0);
  let elapsed = 0;
  let keyframes = '';
  for (const [index, duration] of seconds.entries()) {
    keyframes += `${((100 * elapsed) / total).toFixed(4)}%{transform:translateY(${-index * pitch}px)}`;
    elapsed += duration;
  }
  const animation = `.strip{animation:play ${total.toFixed(3)}s step-end infinite}`;
  return `<style>@keyframes play{${keyframes}}@media(prefers-reduced-motion:no-preference){${animation}}</style>`;
}

/** Where the animation cannot play, the SVG shows the last screen. */
export function toAnimatedSvg(timeline: Timeline, theme: Theme): string {
  const { frames, lines, widths } = timeline;
  const cols = frames.reduce((most, frame) => Math.max(most, frame.cols), 1);
  const height = frames.reduce((most, frame) => Math.max(most, frame.rows.length), 1);
  const pitch = (height + 2) * CELL_HEIGHT;
  const rows = lines.map((line) => rowFromStyledLine(line, cols, widths));
  const idsByMarkup = new Map<string, number>();
  const use = (markup: string, y: number): string =>
    markup && `<use href="#r${getOrCreate(idsByMarkup, markup, () => idsByMarkup.size)}" y="${y}"/>`;
  const drawnRows = new Map<Row, string>();
  const useRow = (row: Row, index: number): string =>
    use(
      getOrCreate(drawnRows, row, () => rowToSvg(row, 0, theme)),
      index * CELL_HEIGHT,
    );
  const drawFrame = (frame: TimelineFrame, index: number): string => {
    const textRows = frame.rows.map((line) => itemAt(rows, line));
    const shown = attachImages(
      textRows,
      frame.images.map((image) => itemAt(timeline.images, image)),
    );
    const cursor = drawCursor(frame.cursor, shown[frame.cursor?.row ?? 0], theme);
    const body = use(drawImages({ rows: shown }, theme), 0) + shown.map(useRow).join('') + cursor;
    return `<g transform="translate(0 ${index * pitch})">${body}</g>`;
  };
  const strip = `<g class="strip" transform="translate(0 ${-(frames.length - 1) * pitch})">${frames.map(drawFrame).join('\n')}</g>`;
  const definitions = Array.from(idsByMarkup, ([markup, id]) => `<g id="r${id}">${markup}</g>`);
  const style = stripStyle(secondsOfFrames(timeline), pitch);
  return wrapSvg(cols, height, theme, `${style}<defs>${definitions.join('\n')}</defs>${strip}`);
}
