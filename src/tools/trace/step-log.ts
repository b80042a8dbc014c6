// The last steps of a terminal, with their screens. They are kept longer than the output, of which a trace keeps
// little.
import { type Grid, MAX_SIZE } from '../../screen/cells/grid.js';
import { toAnsi } from '../../screen/render/ansi.js';
import { withoutArguments } from '../../session/state/secrets.js';
import { count } from '../../support/text.js';
import type { TraceEvent } from './to-cast-events.js';

interface LoggedStep {
  readonly timeMs: number;
  readonly label: string;
  /** The number of the step's call, if that call sent input. */
  readonly action: number;
  readonly grid: Grid;
}

const MOST_STEPS = 1000;
/** A large screen leaves room for fewer steps. */
const MOST_CELLS = 2_000_000;

export const CLEAR_SCREEN = '\x1b[m\x1b[H\x1b[2J';

function paint(grid: Grid): string {
  const { cursor } = grid;
  const placeCursor = cursor?.visible ? `\x1b[${cursor.row + 1};${cursor.col + 1}H\x1b[?25h` : '\x1b[?25l';
  return CLEAR_SCREEN + toAnsi(grid).replaceAll('\n', '\r\n') + placeCursor;
}

export class StepLog {
  readonly #steps: LoggedStep[] = [];
  #droppedCount: number = 0;

  /** How many steps have been added, including the dropped ones. */
  get count(): number {
    return this.#droppedCount + this.#steps.length;
  }

  add(step: LoggedStep): void {
    this.#steps.push(step);
    const { cols, rows } = step.grid;
    const excess = this.#steps.length - Math.min(MOST_STEPS, Math.ceil(MOST_CELLS / (cols * rows.length)));
    if (excess > 0) this.#droppedCount += this.#steps.splice(0, excess).length;
  }

  /**
   * Events that show each of the first `stepCount` steps on its screen. A marker counts the steps that were dropped, at
   * the time of the first kept step or else at `nowMs`.
   */
  eventsOfFirst(stepCount: number, nowMs: number, secretActions: ReadonlySet<number>): TraceEvent[] {
    const lostCount = Math.min(stepCount, this.#droppedCount);
    const steps = this.#steps.slice(0, stepCount - lostCount);
    const events = steps.flatMap(({ timeMs, label, action, grid }): TraceEvent[] => [
      { timeMs, code: 'r', data: `${grid.cols}x${Math.min(grid.rows.length, MAX_SIZE)}` },
      { timeMs, code: 'o', data: paint(grid) },
      { timeMs, code: 'm', data: secretActions.has(action) ? withoutArguments(label) : label, grid },
    ]);
    const data = `${count(lostCount, 'earlier step')} dropped`;
    if (lostCount > 0) events.unshift({ timeMs: steps[0]?.timeMs ?? nowMs, code: 'm', data });
    return events;
  }
}
