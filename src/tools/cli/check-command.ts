import { updateModeOutsideRunner } from '../../goldens/update-mode.js';
import type { ExpectedExit } from '../../session/state/ending.js';
import { collect, examples, expectedExit, integer, withColor } from './flags.js';
import { output } from './output.js';
import { type AddTabCommand, sendToTab } from './tab-request.js';

interface CheckFlags {
  readonly update?: boolean;
  readonly transcript?: boolean;
  readonly after?: string;
  readonly mask?: string[];
  readonly styles: boolean;
  readonly cursor: boolean;
  readonly timeout?: number;
  readonly color?: boolean;
  readonly expectExit?: ExpectedExit;
}

const NEWS = { added: 'Wrote', updated: 'Updated' } as const;

async function check(tab: string, file: string, flags: CheckFlags): Promise<void> {
  const { update = false, mask: masks = [], color, ...options } = flags;
  const mode = updateModeOutsideRunner(update);
  const request = { ...options, tab, file, folder: process.cwd(), masks, mode, color: output.hasColor(color) };
  const { status } = await sendToTab({ action: 'check', ...request });
  output.result({ file, status }, status === 'matched' ? '' : `${NEWS[status]} ${file}.`);
}

export function addCheckCommand(add: AddTabCommand): void {
  withColor(add('check <tab> <file>', 'wait until the screen equals a golden file; write a missing one, outside CI'))
    .option('-u, --update', 'write the golden if it differs')
    .option('--transcript', 'take all printed lines, and not the screen')
    .option('--after <text>', 'take the screen only once this is on it')
    .option('--mask <regex>', 'hide text that changes from run to run; may be repeated', collect)
    .option('--no-styles', 'compare text alone')
    .option('--no-cursor', 'leave the cursor out')
    .option('--expect-exit <ending>', 'how the program is meant to end: a code, a signal, or any', expectedExit)
    .option('--timeout <ms>', 'give up after this long (default: 5000)', integer)
    .addHelpText('after', examples("ttysnap check app menu.screen --after 'Pick a task' --mask '\\d+ ms'"))
    .action(check);
}
