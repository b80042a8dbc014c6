import { updateModeOutsideRunner } from '../../goldens/update-mode.js';
import type { Checking } from '../tabs/messages.js';
import { collect, examples, expectExitFlag, integer, withColor } from './flags.js';
import { sendToTab, type TabCommand, withTab } from './tab-command.js';

interface CheckInput extends Omit<Checking, 'folder' | 'mode' | 'color' | 'masks'> {
  readonly update?: boolean;
  readonly mask?: string[];
  readonly color?: boolean;
}

const NEWS = { added: 'Wrote', updated: 'Updated' } as const;

export const CHECK_COMMAND: TabCommand<CheckInput> = {
  name: 'check',
  about: 'wait until the screen equals a golden file; write a missing one, outside CI',
  declare: (command) =>
    withColor(withTab(command).argument('<file>', 'the golden file'))
      .option('-u, --update', 'write the golden if it differs')
      .option('--transcript', 'take all printed lines, and not the screen')
      .option('--after <text>', 'take the screen only once this is on it')
      .option('--mask <regex>', 'hide text that changes from run to run; may be repeated', collect)
      .option('--no-styles', 'compare text alone')
      .option('--no-cursor', 'leave the cursor out')
      .addOption(expectExitFlag())
      .option('--timeout <ms>', 'give up after this long (default: 5000)', integer)
      .addHelpText('after', examples("ttysnap check app menu.screen --after 'Pick a task' --mask '\\d+ ms'")),
  async run(input, caller) {
    const { update = false, mask: masks = [], color = caller.wantsColor, ...options } = input;
    const mode = updateModeOutsideRunner(update);
    const { status } = await sendToTab(caller, {
      action: 'check',
      ...options,
      folder: process.cwd(),
      masks,
      mode,
      color,
    });
    const { file } = input;
    return { data: { file, status }, text: status === 'matched' ? '' : `${NEWS[status]} ${file}.` };
  },
};
