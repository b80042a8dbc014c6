import { type Action, isMouseAction } from '../../emulator/input/action.js';
import type { Position } from '../../emulator/input/mouse.js';
import { layOut } from '../../screen/cells/content.js';
import type { Grid, Span } from '../../screen/cells/grid.js';
import { sameLook } from '../../screen/cells/look.js';
import type { Region } from '../../screen/cells/region.js';
import { compileMasks } from '../../screen/masks/mask.js';
import type { Screen } from '../../screen/screen.js';
import { newText } from '../../screen/search/new-text.js';
import { movingCells } from '../../session/pace/moving-cells.js';
import { programOf } from '../../session/subjects/subject.js';
import { wait, waitForPause } from '../../session/waiting/wait.js';
import { now } from '../../support/clock.js';
import { itemAt } from '../../support/collections.js';
import { perform } from '../../terminal/perform.js';
import type { Terminal } from '../../terminal/terminal.js';
import type { Step } from './test-script.js';

/** How long to watch a moving screen, to learn which cells need a mask. */
const MOTION_WATCH_MS = 2400;
/** A screen that is still for this long shows no ticking clock. */
const CLOCK_TICK_MS = 1100;
/** A screen that has not changed for this long has stopped its animation. */
const ANIMATION_GAP_MS = 300;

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

/** Plays the user's actions on a terminal through the calls that a test would make, and records those calls. */
export class StepRecorder {
  /** The text that the first screen showed. */
  ready: string | undefined;
  readonly #terminal: Terminal;
  readonly #steps: Step[] = [];
  /** The terminal's action number for each step. */
  readonly #numbers = new Map<Step, number>();
  /** The screen at the last wait. */
  #seen: Grid | undefined;
  #isTyping: boolean = false;
  /** The cells of a running animation. Keys do not wait for it to stop, and the recorded test must not either. */
  #animated: Region[] | undefined;

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
  }

  /** The recorded steps. Everything typed or deleted at one password prompt is one step. */
  get steps(): Step[] {
    const { actions } = this.#terminal.session.secrets.read();
    const steps: Step[] = [];
    for (const step of this.#steps) {
      const last = steps.at(-1);
      const typed = last && 'password' in last ? last.password : undefined;
      const isPassword = 'call' in step && step.call === 'type' && actions.has(this.#numbers.get(step) ?? -1);
      const isCorrection = typed !== undefined && 'call' in step && step.args[0] === 'Backspace';
      if (typed !== undefined && (isPassword || isCorrection)) steps.pop();
      if (isPassword) steps.push({ password: (typed ?? '') + step.args[0] });
      else steps.push(isCorrection ? { password: typed.slice(0, -1) } : step);
    }
    return steps.filter((step) => !('password' in step) || step.password !== '');
  }

  async play(action: Action): Promise<void> {
    const isTyping = action.call === 'type' || (action.call === 'press' && action.args[0] === 'Backspace');
    const isDragging = action.call === 'mouse.move' || action.call === 'mouse.up';
    if (!(isTyping && this.#isTyping) && !isDragging) await this.#catchUp();
    this.#isTyping = isTyping;
    if (!this.#terminal.isAlive || (isMouseAction(action) && !this.#takesMouseAt(action.args[0]))) return;
    await perform(this.#terminal, action);
    this.#steps.push(action);
    this.#numbers.set(action, this.#terminal.session.input.actionCount);
  }

  /** Takes a golden, with masks for whatever keeps moving. */
  async snapshot(): Promise<void> {
    if (!this.#seen) await this.#catchUp();
    const { screen, moving = [] } = await this.#watch(MOTION_WATCH_MS, CLOCK_TICK_MS);
    const golden = layOut(screen.masked);
    this.#steps.push({ golden, after: this.#findNewText(screen, moving), moving });
    this.#seen = golden;
    this.#isTyping = false;
  }

  async finish(): Promise<void> {
    await this.#catchUp();
    const { exit } = this.#terminal;
    if (exit) this.#steps.push({ exit: exit.signal ? { signal: exit.signal } : { code: exit.code } });
  }

  /** Records the wait that brings a test to the screen that the user is looking at. */
  async #catchUp(): Promise<void> {
    const { session } = this.#terminal;
    if (now() - session.lastOutputAt > ANIMATION_GAP_MS || session.isOver) this.#animated = undefined;
    if (!this.#animated) {
      await waitForPause(programOf(session));
      this.#animated = (await this.#watch(ANIMATION_GAP_MS * 2)).moving;
    }
    const screen = this.#terminal.screen();
    const text = this.#findNewText(screen, this.#animated);
    const hasChanged = this.#seen ? !sameLook(this.#seen, screen.masked) : screen.nonBlankCells() > 0;
    if (!this.#seen && text) {
      this.ready = text;
    } else if (text) {
      this.#steps.push({ awaited: text });
    } else if (hasChanged && !this.#animated && this.#terminal.isAlive) {
      this.#steps.push({ awaited: undefined });
    }
    this.#seen = layOut(screen.masked);
  }

  /**
   * Avoids `<cwd>` and `<home>`: a wait sees the screen unmasked, and a temporary folder's name differs in each run.
   */
  #findNewText(screen: Screen, moving: readonly Region[] | undefined): string | undefined {
    const text = newText(this.#seen, layOut(compileMasks(moving)(screen.masked)));
    return text
      ?.split(/<(?:cwd|home)>/)
      .find((piece) => /\p{L}{2}/u.test(piece))
      ?.trim();
  }

  /** Waits for a settled screen. On timeout, also returns the cells that moved after the first fifth of the time. */
  async #watch(timeout: number, settle?: number): Promise<{ screen: Screen; moving?: Region[] }> {
    const from = now() + timeout / 5;
    let views: Grid[] = [];
    const test = ({ grid }: Screen): boolean => {
      if (grid !== views.at(-1)) views = now() < from ? [grid] : [...views.slice(-100), grid];
      return true;
    };
    const { value: screen, ended } = await wait(programOf(this.#terminal.session), {
      goal: 'settled',
      test,
      timeout,
      settle,
    });
    if (ended === 'met' || views.length < 2) return { screen };
    return { screen, moving: movingCells(views).map((span) => maskFor(span, screen.grid)) };
  }

  /** The user's window may be larger than the program's. */
  #takesMouseAt({ row = 0, col = 0 }: Partial<Position>): boolean {
    const { rows, cols, modes } = this.#terminal.screen();
    return modes.mouse && row < rows && col < cols;
  }
}
