import type { Action } from '../emulator/input/action.js';
import { invalid, show } from '../support/validate.js';
import type { Terminal } from './terminal.js';

/** Calls the method that an action names. That method also validates an action that came from another process. */
export function perform(terminal: Terminal, action: Action): Promise<void> {
  switch (action.call) {
    case 'press':
      return terminal.press(...action.args);
    case 'type':
    case 'paste':
      return terminal[action.call](...action.args);
    case 'resize':
      return terminal.resize(...action.args);
    case 'mouse.click':
      return terminal.mouse.click(...action.args);
    case 'mouse.down':
      return terminal.mouse.down(...action.args);
    case 'mouse.up':
      return terminal.mouse.up(...action.args);
    case 'mouse.move':
      return terminal.mouse.move(...action.args);
    case 'mouse.drag':
      return terminal.mouse.drag(...action.args);
    case 'mouse.wheel':
      return terminal.mouse.wheel(...action.args);
    default:
      throw invalid(`There is no call ${show((action as Action).call)}.`);
  }
}
