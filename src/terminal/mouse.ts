import { parseModifier } from '../emulator/input/key-names.js';
import { encodeKey } from '../emulator/input/keys.js';
import {
  arrowFor,
  type ButtonOptions,
  cellsBetween,
  encodeMouse,
  type MouseButton,
  type MouseEvent,
  type MouseOptions,
  type Position,
  type WheelOptions,
} from '../emulator/input/mouse.js';
import { resolveCol, resolveRow } from '../screen/cells/grid.js';
import type { Session } from '../session/session.js';
import { screenOf } from '../session/subjects/subject.js';
import { errorWithScreen } from '../session/waiting/describe-session.js';
import type { InputQueue, Stroke } from '../session/waiting/input-queue.js';
import { waitForPause } from '../session/waiting/wait.js';
import { itemAt } from '../support/collections.js';
import { atCallSite } from '../support/errors.js';
import {
  assertInteger,
  assertString,
  between,
  checkOptions,
  invalid,
  listOf,
  oneOf,
  type Rules,
} from '../support/validate.js';

const POSITION_RULES: Rules<Position> = { row: assertInteger, col: assertInteger };
export const BUTTON_RULES: Rules<ButtonOptions> = {
  button: oneOf('left', 'middle', 'right'),
  modifiers: listOf(assertString),
};

const bitsOf = (names: readonly string[] = []): number => names.reduce((bits, name) => bits | parseModifier(name), 0);

/** The mouse of a terminal. Events go out in the tracking mode and encoding that the program chose. */
export class Mouse {
  /** @internal Send events even when the program has not asked for them. */
  isForced: boolean = false;
  readonly #session: Session;
  readonly #inputQueue: InputQueue;
  readonly #heldModifiers: () => number;
  #at: Position = { row: 0, col: 0 };
  #held: MouseButton | 'none' = 'none';

  /** @internal */
  constructor(session: Session, inputQueue: InputQueue, heldModifiers: () => number) {
    this.#heldModifiers = heldModifiers;
    this.#session = session;
    this.#inputQueue = inputQueue;
  }

  /**
   * Presses and releases a button.
   * @example await term.mouse.click({ row: 2, col: 5 });
   */
  click(options: MouseOptions): Promise<void> {
    return atCallSite(() => this.#act('click', options, ['down', 'up']));
  }

  /**
   * Clicks twice.
   * @example await term.mouse.dblclick({ row: 2, col: 5 });
   */
  dblclick(options: MouseOptions): Promise<void> {
    return atCallSite(() => this.#act('dblclick', options, ['down', 'up', 'down', 'up']));
  }

  /**
   * Presses a button and keeps it down.
   * @example await term.mouse.down({ row: 2, col: 5 });
   */
  down(options: MouseOptions): Promise<void> {
    return atCallSite(() => this.#act('down', options, ['down']));
  }

  /**
   * Releases a button: by default, the one that is down.
   * @example await term.mouse.up({ row: 2, col: 9 });
   */
  up(options: MouseOptions): Promise<void> {
    return atCallSite(() => this.#act('up', options, ['up']));
  }

  /**
   * Moves to a cell, with any button that is down.
   * @example await term.mouse.move({ row: 2, col: 9 });
   */
  move(options: MouseOptions): Promise<void> {
    return atCallSite(() => this.#act('move', options, ['move']));
  }

  /**
   * Presses at `from`, reports each cell on the way, and releases at `to`.
   * @example await term.mouse.drag({ row: 2, col: 5 }, { row: 4, col: 9 });
   */
  drag(from: MouseOptions, to: Position): Promise<void> {
    return atCallSite(() => {
      const { button = 'left', modifiers } = checkOptions(from, { ...POSITION_RULES, ...BUTTON_RULES }, 'mouse.drag');
      checkOptions(to, POSITION_RULES, 'mouse.drag');
      return this.#send(`mouse.drag(${from?.row},${from?.col} to ${to?.row},${to?.col})`, () => {
        const start = this.#resolve(from);
        const end = this.#resolve(to);
        const event = (action: MouseEvent['action'], at: Position): MouseEvent => ({
          ...at,
          action,
          button,
          modifiers: bitsOf(modifiers),
        });
        return [event('down', start), ...cellsBetween(start, end).map((at) => event('move', at)), event('up', end)];
      });
    });
  }

  /**
   * Turns the wheel.
   * @example await term.mouse.wheel({ deltaY: 3 });
   */
  wheel(options: WheelOptions): Promise<void> {
    return atCallSite(() => {
      const rules = { ...POSITION_RULES, deltaY: between(-1000, 1000), modifiers: BUTTON_RULES.modifiers };
      const { deltaY, modifiers, ...at } = checkOptions(options, rules, 'mouse.wheel');
      if (!deltaY) throw invalid('mouse.wheel needs deltaY: positive to scroll down, negative to scroll up.');
      return this.#send(`mouse.wheel(${deltaY})`, () => {
        const button = deltaY < 0 ? 'wheel-up' : 'wheel-down';
        const event: MouseEvent = {
          ...this.#resolve({ ...this.#at, ...at }),
          action: 'down',
          button,
          modifiers: bitsOf(modifiers),
        };
        return Array<MouseEvent>(Math.abs(deltaY)).fill(event);
      });
    });
  }

  #act(name: string, options: MouseOptions, actions: readonly MouseEvent['action'][]): Promise<void> {
    const { button, modifiers, ...at } = checkOptions(options, { ...POSITION_RULES, ...BUTTON_RULES }, `mouse.${name}`);
    return this.#send(`mouse.${name}(${at.row},${at.col})`, () => {
      const usual = name === 'move' || (name === 'up' && this.#held !== 'none') ? this.#held : 'left';
      return actions.map((action) => ({
        ...this.#resolve(at),
        action,
        button: button ?? usual,
        modifiers: bitsOf(modifiers),
      }));
    });
  }

  #resolve(at: Position): Position {
    const { cols, rows } = this.#session.size;
    return { row: resolveRow(at?.row, rows), col: resolveCol(at?.col, cols) };
  }

  #send(label: string, plan: () => MouseEvent[]): Promise<void> {
    return this.#inputQueue.enqueue(label, async () => {
      const events = plan().map((event) => ({ ...event, modifiers: event.modifiers | this.#heldModifiers() }));
      const scrollsByKeys = events.every((event) => arrowFor(event, this.#session.engine.state.modes));
      if (!this.isForced && !scrollsByKeys) await this.#requireReporting(label);
      const forced = this.isForced && !this.#session.engine.state.modes.mouse;
      const strokes = events.map((event): Stroke => (modes, keyboard) => {
        const arrow = arrowFor(event, modes);
        if (arrow) return encodeKey(arrow, modes, keyboard);
        return encodeMouse(event, forced ? { mouseTracking: 'motion', mouseEncoding: 'sgr' } : modes);
      });
      await this.#inputQueue.writeNow(label, strokes, { mayEndProgram: true });
      const { row, col, action, button } = itemAt(events, -1);
      this.#at = { row, col };
      if (action !== 'move' && !button.startsWith('wheel')) {
        this.#held = action === 'down' ? (button as MouseButton) : 'none';
      }
    });
  }

  /**
   * @internal A program may paint first and enable the mouse a moment later, so this waits until the screen settles.
   */
  async isReported(): Promise<boolean> {
    const isOn = (): boolean => this.#session.engine.state.modes.mouse;
    if (isOn()) return true;
    await this.#session.pace.beforeInput();
    const timeout = this.isForced ? 1000 : undefined;
    // This wait is inside the input queue, and would otherwise wait for itself.
    await waitForPause({ ...screenOf(this.#session), hasQueuedInput: () => false }, { shortcut: isOn, timeout });
    return isOn();
  }

  async #requireReporting(label: string): Promise<void> {
    const session = this.#session;
    if ((await this.isReported()) || session.isOver) return;
    const advice = `Cannot ${label}: the program has not asked for mouse events. Turn on its mouse support, or use the keyboard.`;
    throw errorWithScreen(session, 'MOUSE_NOT_ENABLED', advice);
  }
}
