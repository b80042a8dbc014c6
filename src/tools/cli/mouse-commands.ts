import { type Command, Option } from 'commander';
import type { MouseAction } from '../../emulator/input/action.js';
import type { ButtonOptions, MouseButton, MouseOptions } from '../../emulator/input/mouse.js';
import { invalid } from '../../support/validate.js';
import type { OnTab } from '../tabs/messages.js';
import { heldModifiers, integer, type ModifierFlags, withModifiers } from './flags.js';
import { type Caller, type Reply, runOnTab, type TabCommand, withTab } from './tab-command.js';

interface MouseInput extends OnTab, ModifierFlags {
  readonly x: number;
  readonly y: number;
  readonly button?: MouseButton;
}

const buttonFlag = (): Option => new Option('--button <button>', 'the button').choices(['left', 'middle', 'right']);

function withCell(command: Command): Command {
  return withModifiers(
    withTab(command).option('--x <col>', 'column, from 0', integer).option('--y <row>', 'row, from 0', integer),
  );
}

function buttonOptionsOf(input: MouseInput): ButtonOptions {
  const held = heldModifiers(input);
  return { button: input.button, modifiers: held.length > 0 ? held : undefined };
}

const optionsOf = (input: MouseInput): MouseOptions => ({ row: input.y, col: input.x, ...buttonOptionsOf(input) });

function perform(caller: Caller, { tab }: OnTab, input: MouseAction): Promise<Reply> {
  return runOnTab(caller, { action: 'perform', tab, input });
}

const hasCell = ({ x, y }: MouseInput): boolean => x !== undefined && y !== undefined;

const CLICK_COMMAND: TabCommand<MouseInput & { text?: string }> = {
  name: 'click',
  about: 'click a cell or some text',
  offersSnapshot: true,
  declare: (command) =>
    withCell(command)
      .addOption(buttonFlag())
      .addOption(new Option('--text <text>', 'click the one place that shows this').conflicts(['x', 'y'])),
  run(input, caller) {
    const { tab, text } = input;
    if (text !== undefined) {
      return runOnTab(caller, { action: 'click-text', tab, text, options: buttonOptionsOf(input) });
    }
    if (!hasCell(input)) throw invalid('click needs --x and --y, or --text.');
    return perform(caller, input, { call: 'mouse.click', args: [optionsOf(input)] });
  },
};

function cellCommand(verb: 'down' | 'up' | 'move', about: string): TabCommand<MouseInput> {
  const name = `mouse-${verb}`;
  return {
    name,
    about,
    offersSnapshot: true,
    declare: (command) => withCell(command).addOption(buttonFlag()),
    run(input, caller) {
      if (!hasCell(input)) throw invalid(`${name} needs --x and --y.`);
      return perform(caller, input, { call: `mouse.${verb}`, args: [optionsOf(input)] });
    },
  };
}

const DRAG_COMMAND: TabCommand<MouseInput & Record<'fromX' | 'fromY' | 'toX' | 'toY', number>> = {
  name: 'drag',
  about: 'drag from one cell to another',
  offersSnapshot: true,
  declare(command) {
    withTab(command);
    for (const end of ['from', 'to']) {
      command.requiredOption(`--${end}-x <col>`, 'column, from 0', integer);
      command.requiredOption(`--${end}-y <row>`, 'row, from 0', integer);
    }
    withModifiers(command.addOption(buttonFlag()));
  },
  run(input, caller) {
    const from = optionsOf({ ...input, x: input.fromX, y: input.fromY });
    return perform(caller, input, { call: 'mouse.drag', args: [from, { row: input.toY, col: input.toX }] });
  },
};

const WHEEL_COMMAND: TabCommand<MouseInput & { deltaY: number }> = {
  name: 'wheel',
  about: 'turn the wheel',
  offersSnapshot: true,
  declare: (command) =>
    withCell(command).requiredOption('--delta-y <n>', 'notches: positive is down, negative is up', integer),
  run: (input, caller) =>
    perform(caller, input, { call: 'mouse.wheel', args: [{ deltaY: input.deltaY, ...optionsOf(input) }] }),
};

export const MOUSE_COMMANDS: readonly TabCommand[] = [
  CLICK_COMMAND,
  cellCommand('down', 'press a button'),
  cellCommand('up', 'release a button'),
  cellCommand('move', 'move the mouse'),
  DRAG_COMMAND,
  WHEEL_COMMAND,
];
