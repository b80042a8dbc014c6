import { type Command, InvalidArgumentError } from 'commander';
import type { Size } from '../../session/session.js';
import type { ExploreFlags } from './explore.js';
import { collect, examples, expectedExit, integer, withSize, withTime } from './flags.js';

/** Splits a list at commas. A comma that starts the list, or follows a comma or a plus, names the comma key. */
const list = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(/(?<=[^,+]|[,+]\+|(?:^|,)[,+]), ?/),
];

function size(text: string): Size {
  const [, cols, rows] = /^(\d+)[x×](\d+)$/i.exec(text) ?? [];
  if (cols === undefined) throw new InvalidArgumentError('It must be columns and rows, such as 20x5.');
  return { cols: Number(cols), rows: Number(rows) };
}

export function addExploreCommand(command: Command): void {
  withTime(withSize(command))
    .option('--keys <keys>', 'the keys that may be pressed, such as Up,Down,Tab (default: none)', list)
    .option('--text <text>', 'text that may be typed; may be repeated', collect)
    .option('--mouse', 'also click and scroll')
    .option('--quit <keys>', 'the keys that should end the program, such as q or Escape,q', list)
    .option('--expect-exit <ending>', 'how a key may end it: a code, a signal, or any (default: 0)', expectedExit)
    .option('--ready <text>', 'text that shows that the program has started')
    .option('--min-size <size>', 'the smallest window that it must handle (default: 2x1)', size)
    .option('--skip <checks>', 'checks to turn off: exit, hang, leftovers, restored, suspend, hangUp', list)
    .option('--copy-from <dir>', "a folder to copy into the program's temporary one")
    .option('--steps <n>', 'how many actions to try (default: 400)', integer)
    .option('--seed <n>', 'which actions to try (default: 1)', integer)
    .addHelpText('after', examples('ttysnap explore --keys Up,Down,Tab --quit q -- python3 menu.py'))
    .action(async (words: string[], flags: ExploreFlags) =>
      (await import('./explore.js')).exploreCommand(words, flags),
    );
}
