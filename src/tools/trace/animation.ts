// A trace as an SVG that plays in a loop. It uses CSS alone, since a README or a pull request runs no script.
import { drawImages } from '../../screen/render/draw-images.js';
import { drawCursor } from '../../screen/render/paint.js';
import { CELL_HEIGHT } from '../../screen/render/shapes.js';
import { drawBackground, rowDrawer, wrapSvg } from '../../screen/render/svg.js';
import { getOrCreate, itemAt } from '../../support/collections.js';
import type { Demo, DemoFrame } from './demo.js';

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
export function toAnimatedSvg({ cols, rows, frames }: Demo): string {
  const pitch = (rows + 2) * CELL_HEIGHT;
  const lastTheme = itemAt(frames, -1).theme;
  const drawRow = rowDrawer();
  const idsByMarkup = new Map<string, number>();
  const use = (markup: string, y: number): string =>
    markup && `<use href="#r${getOrCreate(idsByMarkup, markup, () => idsByMarkup.size)}" y="${y}"/>`;
  function drawFrame({ grid, theme }: DemoFrame, index: number): string {
    const hasOwnBackground = theme.background !== lastTheme.background;
    const parts = [
      hasOwnBackground ? drawBackground(cols, rows, theme) : '',
      use(drawImages(grid, theme), 0),
      ...grid.rows.map((row, at) => use(drawRow(row, theme), at * CELL_HEIGHT)),
      drawCursor(grid.cursor, grid.rows[grid.cursor?.row ?? 0], theme),
    ];
    return `<g transform="translate(0 ${index * pitch})">${parts.join('')}</g>`;
  }
  const strip = `<g class="strip" transform="translate(0 ${-(frames.length - 1) * pitch})">${frames.map(drawFrame).join('\n')}</g>`;
  const definitions = Array.from(idsByMarkup, ([markup, id]) => `<g id="r${id}">${markup}</g>`);
  const style = stripStyle(
    frames.map(({ seconds }) => seconds),
    pitch,
  );
  return wrapSvg(cols, rows, lastTheme, `${style}<defs>${definitions.join('\n')}</defs>${strip}`);
}
