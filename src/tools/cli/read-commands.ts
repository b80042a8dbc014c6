// The commands that look at a tab.
import { extname } from 'node:path';
import { type Command, Option } from 'commander';
import { invalid } from '../../support/validate.js';
import { type Snapshot, type Reading, SNAPSHOT_FORMATS, type SnapshotFormat, type Waiting } from '../tabs/messages.js';
import { integer, loadTheme, themeFlag } from './flags.js';
import { type Caller, type Reply, runOnTab, sendToTab, type TabCommand, withTab } from './tab-command.js';

interface ViewInput extends Reading {
  readonly theme?: string;
  readonly transcript?: boolean;
}

const PICTURE_KINDS = ['png', 'svg', 'html'] as const;

function withSettling(command: Command): Command {
  return withTab(command).option('--wait-stable <ms>', 'wait until the screen has been still for this long', integer);
}

function withView(command: Command): Command {
  return command.addOption(themeFlag()).option('--transcript', 'take all printed lines, and not the screen');
}

async function look(
  caller: Caller,
  { theme: themeName, ...input }: ViewInput & { format?: SnapshotFormat; isGolden: boolean },
): Promise<Snapshot> {
  const theme = await loadTheme(themeName);
  return sendToTab(caller, { action: 'snapshot', ...input, theme });
}

function printSnapshot(result: Snapshot): Reply {
  const { screen, notes = [] } = result;
  const text = typeof screen === 'string' ? screen : JSON.stringify(screen);
  return { data: result, text, aside: notes.length > 0 ? ['---', ...notes].join('\n') : undefined };
}

/** Runs a command that makes one request, and adds the settled screen after that to its reply. */
export async function runWithSnapshot(command: TabCommand, input: object, caller: Caller): Promise<Reply> {
  const send: Caller['send'] = (request) => caller.send({ ...request, thenSnapshot: true });
  const reply = await command.run(input, { ...caller, send });
  const { text, aside } = printSnapshot(reply.data as Snapshot);
  return { ...reply, text: [reply.text, text, aside].filter(Boolean).join('\n') };
}

const SNAPSHOT_COMMAND: TabCommand<ViewInput & { format?: SnapshotFormat }> = {
  name: 'snapshot',
  about: 'print the settled screen, and then what is highlighted, what is unreadable and where the cursor is',
  declare: (command) =>
    withView(withSettling(command)).addOption(
      new Option('--format <format>', 'print the screen alone, in this form').choices(SNAPSHOT_FORMATS),
    ),
  run: async (input, caller) => printSnapshot(await look(caller, { ...input, isGolden: true })),
};

const SCREENSHOT_COMMAND: TabCommand<ViewInput & { file?: string }> = {
  name: 'screenshot',
  about: 'take a picture of the settled screen',
  declare: (command) => withView(withSettling(command)).argument('[file]', 'where to save it: .png, .svg or .html'),
  async run({ file, ...input }, caller) {
    const { writePicture, svgToPng } = await import('./pictures.js');
    const kind = PICTURE_KINDS.find((each) => extname(file ?? '').toLowerCase() === `.${each}`);
    const needsFile = file !== undefined || !caller.takesImages;
    if (needsFile && !kind) throw invalid('screenshot needs a file that ends in .png, .svg or .html.');
    const format = kind === 'html' ? 'html' : 'svg';
    const markup = (await look(caller, { ...input, format, isGolden: false })).screen as string;
    if (file && kind) writePicture(file, kind, markup, input.tab, caller.warn);
    const png = caller.takesImages && format === 'svg' ? svgToPng(markup, caller.warn) : undefined;
    return { data: { file }, png };
  },
};

const FETCH_COMMAND: TabCommand<Reading> = {
  name: 'fetch',
  about: 'print all retained text, and the frames of full-screen programs',
  declare: withSettling,
  async run(input, caller) {
    const result = await sendToTab(caller, { action: 'fetch', ...input });
    const frames = result.frames.map(
      (frame, index) => `--- full-screen frame ${index + 1} of ${result.frames.length} ---\n${frame}`,
    );
    return { data: result, text: [result.text, ...frames].filter(Boolean).join('\n') };
  },
};

const WAIT_COMMAND: TabCommand<Waiting> = {
  name: 'wait',
  about: 'wait for text to appear, or to go',
  offersSnapshot: true,
  declare: (command) =>
    withTab(command)
      .argument('<text>', 'the text to look for')
      .option('--regex', 'the text is a regular expression')
      .option('--gone', 'wait until it is absent')
      .option('--timeout <ms>', 'give up after this long (default: 5000)', integer)
      .option('--transcript', 'look in all printed lines, and not on the screen'),
  run: (input, caller) => runOnTab(caller, { action: 'wait', ...input }),
};

export const READ_COMMANDS: readonly TabCommand[] = [SNAPSHOT_COMMAND, SCREENSHOT_COMMAND, FETCH_COMMAND, WAIT_COMMAND];
