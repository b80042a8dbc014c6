import { extname } from 'node:path';
import { type Command, Option } from 'commander';
import { invalid } from '../../support/validate.js';
import { type ActionResult, SNAPSHOT_FORMATS, type SnapshotFormat } from '../tabs/messages.js';
import { integer, themeFlag } from './flags.js';
import { output } from './output.js';
import { type AddTabCommand, runOnTab, sendToTab } from './tab-request.js';

interface ReadFlags {
  readonly waitStable?: number;
  readonly theme?: string;
  readonly transcript?: boolean;
}

async function takeSnapshot(tab: string, format: SnapshotFormat, flags: ReadFlags): Promise<ActionResult<'snapshot'>> {
  const theme = flags.theme ? (await import('./files.js')).readTheme(flags.theme) : undefined;
  return sendToTab({
    action: 'snapshot',
    tab,
    format,
    theme,
    waitStable: flags.waitStable,
    transcript: flags.transcript,
  });
}

async function printSnapshot(tab: string, flags: ReadFlags & { format: SnapshotFormat }): Promise<void> {
  const result = await takeSnapshot(tab, flags.format, flags);
  output.result(result, typeof result.screen === 'string' ? result.screen : JSON.stringify(result.screen));
}

async function saveScreenshot(tab: string, file: string, flags: ReadFlags): Promise<void> {
  const kind = (['png', 'svg', 'html'] as const).find((each) => extname(file).toLowerCase() === `.${each}`);
  if (!kind) throw invalid('The file must end in .png, .svg or .html.');
  const { screen } = await takeSnapshot(tab, kind === 'html' ? 'html' : 'svg', flags);
  const { writePicture } = await import('./pictures.js');
  writePicture(file, kind, screen as string, tab);
  output.result({ file });
}

async function printRetained(tab: string, { waitStable }: ReadFlags): Promise<void> {
  const result = await sendToTab({ action: 'fetch', tab, waitStable });
  const frames = result.frames.map(
    (frame, index) => `--- full-screen frame ${index + 1} of ${result.frames.length} ---\n${frame}`,
  );
  output.result(result, [result.text, ...frames].filter(Boolean).join('\n'));
}

export function addReadCommands(add: AddTabCommand): void {
  const addSettling = (usage: string, about: string): Command =>
    add(usage, about).option('--wait-stable <ms>', 'wait until the screen has been still for this long', integer);
  addSettling('snapshot <tab>', 'print the settled screen')
    .addOption(new Option('--format <format>', 'what to print').choices(SNAPSHOT_FORMATS).default('text'))
    .addOption(themeFlag())
    .option('--transcript', 'take all printed lines, and not the screen')
    .action(printSnapshot);
  addSettling('screenshot <tab> <file>', 'save the settled screen as .png, .svg or .html')
    .addOption(themeFlag())
    .option('--transcript', 'take all printed lines, and not the screen')
    .action(saveScreenshot);
  addSettling('fetch <tab>', 'print all retained text, and the frames of full-screen programs').action(printRetained);
  add('wait <tab> <text>', 'wait for text to appear, or to go')
    .option('--regex', 'the text is a regular expression')
    .option('--gone', 'wait until it is absent')
    .option('--timeout <ms>', 'give up after this long (default: 5000)', integer)
    .option('--transcript', 'look in all printed lines, and not on the screen')
    .action((tab: string, text: string, flags: object) => runOnTab({ action: 'wait', tab, text, ...flags }));
}
