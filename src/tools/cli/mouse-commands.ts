import { type Command, Option } from 'commander';
import type { MouseButton, MouseOptions } from '../../emulator/input/mouse.js';
import { invalid } from '../../support/validate.js';
import { heldModifiers, integer, type ModifierFlags, withModifiers } from './flags.js';
import { type AddTabCommand, performOnTab, runOnTab } from './tab-request.js';

interface MouseFlags extends ModifierFlags {
  readonly x: number;
  readonly y: number;
  readonly button?: MouseButton;
}

type DragFlags = MouseFlags & Record<'fromX' | 'fromY' | 'toX' | 'toY', number>;

const CELL_ACTIONS = [
  ['click', 'mouse.click', 'click a cell or some text'],
  ['mouse-down', 'mouse.down', 'press a button'],
  ['mouse-up', 'mouse.up', 'release a button'],
  ['mouse-move', 'mouse.move', 'move the mouse'],
] as const;

const buttonFlag = (): Option => new Option('--button <button>', 'the button').choices(['left', 'middle', 'right']);

function withCell(command: Command): Command {
  return withModifiers(
    command.option('--x <col>', 'column, from 0', integer).option('--y <row>', 'row, from 0', integer),
  );
}

function optionsOf(flags: MouseFlags): MouseOptions {
  return { col: flags.x, row: flags.y, button: flags.button, modifiers: heldModifiers(flags) };
}

export function addMouseCommands(add: AddTabCommand): void {
  for (const [action, call, about] of CELL_ACTIONS) {
    const command = withCell(add(`${action} <tab>`, about)).addOption(buttonFlag());
    if (action === 'click') {
      command.addOption(new Option('--text <text>', 'click the one place that shows this').conflicts(['x', 'y']));
    }
    command.action((tab: string, flags: MouseFlags & { text?: string }) => {
      const { text } = flags;
      if (text !== undefined) return runOnTab({ action: 'click-text', tab, text, options: optionsOf(flags) });
      if (flags.x !== undefined && flags.y !== undefined) return performOnTab(tab, { call, args: [optionsOf(flags)] });
      throw invalid(`${action} needs --x and --y${action === 'click' ? ', or --text' : ''}.`);
    });
  }

  const drag = add('drag <tab>', 'drag from one cell to another');
  for (const end of ['from', 'to']) {
    drag.requiredOption(`--${end}-x <col>`, 'column, from 0', integer);
    drag.requiredOption(`--${end}-y <row>`, 'row, from 0', integer);
  }
  withModifiers(drag.addOption(buttonFlag())).action((tab: string, flags: DragFlags) => {
    const at = optionsOf({ ...flags, x: flags.fromX, y: flags.fromY });
    return performOnTab(tab, { call: 'mouse.drag', args: [at, { col: flags.toX, row: flags.toY }] });
  });

  const wheel = add('wheel <tab>', 'turn the wheel');
  wheel.requiredOption('--delta-y <n>', 'notches: positive is down, negative is up', integer);
  withCell(wheel).action((tab: string, flags: MouseFlags & { deltaY: number }) =>
    performOnTab(tab, { call: 'mouse.wheel', args: [{ ...optionsOf(flags), deltaY: flags.deltaY }] }),
  );
}
