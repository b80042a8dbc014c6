import { type Action, isMouseAction } from '../../emulator/input/action.js';
import { graphemes } from '../../emulator/input/key-names.js';
import type { Position } from '../../emulator/input/mouse.js';
import type { Region } from '../../screen/cells/region.js';
import { programOf } from '../../session/subjects/subject.js';
import { waitForPause } from '../../session/waiting/wait.js';
import { now } from '../../support/clock.js';
import { perform } from '../../terminal/perform.js';
import type { Terminal } from '../../terminal/terminal.js';
import { watchMotion, watchTicking } from './motion.js';
import { type Outline, outlineOf } from './outline.js';
import { actionStep, type Entry, type Sight } from './steps.js';

/** A screen that has not changed for this long has stopped its animation. */
const ANIMATION_GAP_MS = 300;

/** Plays the user's actions on a terminal through the calls that a test would make, and records those calls. */
export class StepRecorder {
  readonly #terminal: Terminal;
  readonly #entries: Entry[] = [];
  #isTyping: boolean = false;
  /** The cells of a running animation. Keys do not wait for it to stop, and the recorded test must not either. */
  #animated: Region[] | undefined;

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
  }

  get outline(): Outline {
    return outlineOf(this.#entries, this.#terminal.session.secrets.read(), false);
  }

  async play(action: Action): Promise<void> {
    if (action.call !== 'type') return this.#playOne(action);
    for (const character of graphemes(action.args[0])) await this.#playOne({ call: 'type', args: [character] });
  }

  /** Takes a golden, with masks for whatever keeps moving. */
  async snapshot(): Promise<void> {
    if (this.#entries.length === 0) await this.#look();
    const { screen, moving = [] } = await watchTicking(this.#terminal.session);
    this.#entries.push({ step: { kind: 'golden', screen, moving }, sight: { ...this.#sight, screen, moving } });
    this.#isTyping = false;
  }

  async finish(): Promise<void> {
    await this.#look();
    const { exit } = this.#terminal;
    if (exit) this.#entries.push({ step: { kind: 'exit', status: exit }, sight: this.#sight });
  }

  get #sight(): Sight {
    return { screen: this.#terminal.screen(), moving: this.#animated, hasExited: !this.#terminal.isAlive };
  }

  async #playOne(action: Action): Promise<void> {
    const isKeystroke = action.call === 'type';
    const isTyping = isKeystroke || (action.call === 'press' && action.args[0] === 'Backspace');
    const isDragging = action.call === 'mouse.move' || action.call === 'mouse.up';
    const isSequel = (isTyping && this.#isTyping) || isDragging;
    if (!isSequel) await this.#untilPause();
    this.#isTyping = isTyping;
    if (!this.#terminal.isAlive || (isMouseAction(action) && !this.#takesMouseAt(action.args[0]))) return;
    const sight = this.#sight;
    await perform(this.#terminal, action);
    const number = this.#terminal.session.input.actionCount;
    this.#entries.push({ step: actionStep(action), sight, number, isSequel, isKeystroke });
  }

  async #look(): Promise<void> {
    await this.#untilPause();
    this.#entries.push({ step: undefined, sight: this.#sight });
  }

  async #untilPause(): Promise<void> {
    const { session } = this.#terminal;
    if (now() - session.lastOutputAt > ANIMATION_GAP_MS || session.isOver) this.#animated = undefined;
    if (this.#animated) return;
    await waitForPause(programOf(session));
    this.#animated = (await watchMotion(session, ANIMATION_GAP_MS * 2)).moving;
  }

  /** The user's window may be larger than the program's. */
  #takesMouseAt({ row = 0, col = 0 }: Partial<Position>): boolean {
    const { rows, cols, modes } = this.#terminal.screen();
    return modes.mouse && row < rows && col < cols;
  }
}
