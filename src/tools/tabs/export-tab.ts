// Writes the journal of a tab as a test.
import { lstatSync } from 'node:fs';
import { relative } from 'node:path';
import { sizeOf } from '../../emulator/emulator.js';
import { realHome } from '../../process/surroundings/tool-folders.js';
import type { Region } from '../../screen/cells/region.js';
import type { Mask } from '../../screen/masks/mask.js';
import { hasUnreadableText } from '../../screen/render/notes.js';
import type { Screen } from '../../screen/screen.js';
import { CommandError } from '../../support/command-error.js';
import { describeExit } from '../../support/exit-status.js';
import type { Warn } from '../../support/problem.js';
import { count, quote } from '../../support/text.js';
import { oneOf } from '../../support/validate.js';
import { masks } from '../../terminal/ready-made-masks.js';
import { Shell } from '../../terminal/shell.js';
import { type Watched, watchTicking } from '../record/motion.js';
import { outlineOf } from '../record/outline.js';
import type { Entry } from '../record/steps.js';
import { assertMayWrite, type TestFlags, writeTest, type WrittenTest } from '../record/test-file.js';
import { chooseWorkplace, listCopied, type Workplace } from '../record/workplace.js';
import { MOST_ENTRIES } from './journal.js';
import type { Tab } from './tab.js';

const GAPS = {
  'too long': `The tab has had more than ${MOST_ENTRIES} steps`,
  attached: 'Someone has typed into the tab or resized it through attach',
};
const MOST_NAMED_FILES = 5;
/** Linux stamps a file with the time of its last timer tick. */
const FILE_CLOCK_LAG_MS = 10;

/** A test has temporary folders, which its goldens call `<cwd>` and `<home>`, where the tab had real ones. */
function masksOfRealFolders({ settings, callersEnv, terminal }: Tab, { options }: Workplace): Mask[] {
  const isCopiedLater = options.copyFrom !== undefined && settings.copyFrom === undefined;
  const home = settings.sealed ? undefined : (callersEnv.HOME ?? realHome());
  const hidesHome = home !== undefined && home.length > 1 && options.cwd === undefined;
  return [
    ...(isCopiedLater ? [masks.path(terminal.cwd, 'cwd')] : []),
    ...(hidesHome ? [masks.path(home, 'home')] : []),
  ];
}

/** The text in a region of a screen with all digits alike, or undefined if the screen is too small for it. */
function shapeAt({ grid }: Screen, { row = 0, col = 0, cols = 0 }: Region): string | undefined {
  const chars = grid.rows[row]?.chars.slice(col, col + cols);
  return chars?.length === cols ? chars.join('').replace(/\d/g, '0') : undefined;
}

/** The cells that tick now, as a clock does, and held a number of the same shape on an earlier screen. */
function tickingOn(screen: Screen, ticking: Watched | undefined): Region[] {
  if (!ticking?.moving || screen.content.kind !== 'screen') return [];
  return ticking.moving.filter((region) => {
    const shape = shapeAt(screen, region);
    return shape?.includes('0') && shape === shapeAt(ticking.screen, region);
  });
}

function withMasks(entry: Entry, ofFolders: readonly Mask[], ticking: Watched | undefined): Entry {
  const { step, sight } = entry;
  const screen = ofFolders.reduce((masked, mask) => masked.mask(mask), sight.screen);
  if (step?.kind !== 'golden') return { ...entry, sight: { ...sight, screen } };
  const moving = step.moving.length > 0 ? step.moving : tickingOn(screen, ticking);
  return { ...entry, step: { ...step, screen, moving }, sight: { ...sight, screen, moving } };
}

function explainChangedFiles({ openedAt, settings }: Tab, { options }: Workplace): string | undefined {
  const { copyFrom, copyExcept = [] } = options;
  if (copyFrom === undefined || settings.copyFrom !== undefined) return undefined;
  const changed = listCopied(copyFrom, copyExcept).filter((path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.mtimeMs > openedAt - FILE_CLOCK_LAG_MS;
  });
  if (changed.length === 0) return undefined;
  const names = changed.slice(0, MOST_NAMED_FILES).map((path) => quote(relative(copyFrom, path)));
  const advice = 'If the program reads them, put them back, or open the tab with --copy-from.';
  return `The test starts from the files as they are now, and ${count(changed.length, 'has', 'have')} changed since the tab was opened: ${names.join(', ')}. ${advice}`;
}

/** What the reader should know before they trust the test. */
function caveatsOf(tab: Tab, workplace: Workplace, entries: readonly Entry[]): (string | false | undefined)[] {
  const { exit } = tab.terminal;
  const goldens = entries.flatMap(({ step }) => (step?.kind === 'golden' ? [step] : []));
  const hasChecks = goldens.length > 0 || entries.some(({ step }) => step?.kind === 'file');
  return [
    !tab.settings.sealed &&
      'The tab had your variables and your home, and the test has neither. If it fails, open the tab with --sealed.',
    explainChangedFiles(tab, workplace),
    !hasChecks && 'The test compares no screen, since no snapshot was taken.',
    goldens.some(({ moving }) => moving.length > 0) &&
      'Cells that kept changing are masked. To compare them too, open the tab with --clock and --seed.',
    goldens.some(({ screen }) => hasUnreadableText(screen.grid, screen.state.theme)) &&
      'A snapshot has unreadable text, and the test expects that. To forbid it, add: await expect(term).toHaveContrast();',
    exit && exit.code !== 0 && `The program ${describeExit(exit)}, and the test expects that.`,
  ];
}

export async function exportTab(tab: Tab, flags: TestFlags, warn: Warn): Promise<WrittenTest> {
  const { terminal, journal, settings } = tab;
  const { session } = terminal;
  oneOf('vitest', 'jest')(flags.runner, '--runner');
  assertMayWrite(flags);
  if (journal.gap) throw new CommandError('FAILED', `${GAPS[journal.gap]}, so no test can repeat it. Open it anew.`);
  const { command = [], copyFrom, sealed: _, expectExit: __, ...options } = settings;
  const workplace = chooseWorkplace(command, { cwd: flags.cwd, copyFrom: flags.copyFrom ?? copyFrom }, flags.output);
  const ticking = journal.hasClock ? undefined : await watchTicking(session);
  const ofFolders = masksOfRealFolders(tab, workplace);
  const entries = journal.entries.map((entry) => withMasks(entry, ofFolders, ticking));
  const secrets = session.secrets.read();
  for (const caveat of caveatsOf(tab, workplace, entries)) if (caveat) warn(caveat);
  const recording = {
    workplace,
    shell: terminal instanceof Shell ? terminal.command : undefined,
    options: { ...sizeOf(settings), ...options },
    outline: outlineOf(entries, secrets, journal.hasClock),
    secrets: secrets.values,
    env: { ...tab.callersEnv, ...settings.env },
  };
  return writeTest(recording, flags);
}
