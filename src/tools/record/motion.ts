// Finds the cells that change by themselves, which a generated test must mask.
import type { Content } from '../../screen/cells/content.js';
import type { Grid, Span } from '../../screen/cells/grid.js';
import type { Region } from '../../screen/cells/region.js';
import type { Screen } from '../../screen/screen.js';
import { movingCells } from '../../session/pace/moving-cells.js';
import type { Session } from '../../session/session.js';
import { programOf } from '../../session/subjects/subject.js';
import { wait } from '../../session/waiting/wait.js';
import { itemAt } from '../../support/collections.js';

export interface Watched {
  readonly screen: Screen;
  /** Absent if the screen has settled. */
  readonly moving?: Region[];
}

/** How long to watch a moving screen, to learn which cells need a mask. */
const MOTION_WATCH_MS = 2400;
/** A screen that is still for this long shows no ticking clock. */
const CLOCK_TICK_MS = 1100;

/** Extends a changing digit's mask to its whole number, since the other digits of a clock will differ next time. */
function maskFor({ row, col, width }: Span, { rows }: Grid): Region {
  const { chars } = itemAt(rows, row);
  const isNumeric = (at: number): boolean => /^[\d:.]$/.test(chars[at] ?? '');
  let start = col;
  let end = col + width;
  while (isNumeric(start) && isNumeric(start - 1)) start--;
  while (isNumeric(end - 1) && isNumeric(end)) end++;
  return { row, col: start, rows: 1, cols: end - start };
}

/** The masks for the cells in which these views of a screen differ. */
export function masksFor(views: readonly Content[], { grid }: Screen): Region[] {
  return movingCells(views).map((span) => maskFor(span, grid));
}

/** Waits for a settled screen. On timeout, also returns the cells that moved after the first fifth of the time. */
export async function watchMotion(session: Session, timeout: number, settle?: number): Promise<Watched> {
  const { clock } = session;
  const from = clock.now() + timeout / 5;
  let views: Grid[] = [];
  function test({ grid }: Screen): boolean {
    if (grid !== views.at(-1)) views = clock.now() < from ? [grid] : [...views.slice(-100), grid];
    return true;
  }
  const { value: screen, ended } = await wait(programOf(session), { goal: 'settled', test, timeout, settle });
  return ended === 'met' || views.length < 2 ? { screen } : { screen, moving: masksFor(views, screen) };
}

/** As `watchMotion`, for long enough to see the seconds of a clock. */
export const watchTicking = (session: Session): Promise<Watched> =>
  watchMotion(session, MOTION_WATCH_MS, CLOCK_TICK_MS);
