// The messages that describe a finding to the user.
import { type Action, printAction } from '../../emulator/input/action.js';
import { traceLine } from '../../goldens/run-folder.js';
import { isBlankRow } from '../../screen/cells/look.js';
import { drawPicture, MOST_LINE_CELLS } from '../../screen/render/picture.js';
import type { SessionReader, Size } from '../../session/session.js';
import { redactorOf } from '../../session/state/secrets.js';
import { messageOf } from '../../support/errors.js';
import { count } from '../../support/text.js';
import { saveTrace } from '../trace/recorder.js';
import type { Report } from './bug-log.js';
import type { Finding } from './finding.js';
import type { Checks } from './options.js';

/** How the options are written: in a test, or on the command line. */
export interface Spelling {
  checkOff(check: keyof Checks): string;
  minSize(size: Size): string;
  expectExit(ending: string | number): string;
}

const MOST_LAST_WORDS = 40;

const printSize = ({ cols, rows }: Size): string => `${cols}x${rows}`;

export const callOf = (action: Action): string => printAction(action).replace(/^await term\.|;$/g, '');

/** An exit with 0 alone would sound harmless, so a report of a crash is named too. */
function headlineOf({ headline, isCrash, session }: Finding): string {
  const hidesCrash = isCrash === true && session.exit?.code === 0;
  return hidesCrash ? `reported a crash, and ${headline}` : headline;
}

/** One line that tells a finding from the others. */
export function summarize(finding: Finding): string {
  const { run, mark, isVague, lastWords } = finding;
  const lastAction = run.actions.at(-1);
  const cause = run.size ? `at its start in ${printSize(run.size)}` : lastAction && `after ${callOf(lastAction)}`;
  const place = lastWords?.length && !isVague ? `at ${mark?.replace('", line ', ':')}` : undefined;
  return `The program ${[headlineOf(finding), cause, place].filter(Boolean).join(', ')}.`;
}

function describeActions({ run, isAtQuit }: Finding): string[] {
  const ending = isAtQuit ? ' and the keys that quit' : '';
  if (run.size) return [`It does so when it is started at ${printSize(run.size)}.`];
  if (run.last === 'suspend') return ['It takes only Ctrl+Z on its first screen.'];
  if (run.last === 'hangUp') return ['It takes only closing its window, after which it gets SIGHUP.'];
  if (run.actions.length === 0) return [isAtQuit ? 'It takes only the keys that quit.' : 'It takes no action.'];
  const lines = run.actions.map((action) => `  ${printAction(action)}`);
  return [`It takes ${count(run.actions.length, 'action')}${ending}:`, ...lines];
}

export function describeSuspicion(finding: Finding): string[] {
  return [`It had not yet confirmed that the program ${headlineOf(finding)}.`, ...describeActions(finding)];
}

/** The options that would accept a finding. */
export function describeRemedies({ finding, windows }: Report, spelling: Spelling): string[] {
  const { check, isAtQuit, run, session } = finding;
  const status = session.exitBeforeClose;
  const isByInput = isAtQuit || (run.actions.at(-1)?.call ?? 'resize') !== 'resize';
  const mayBeMeant = check === 'exit' && isByInput && status && !finding.isCrash;
  if (check === 'exit' && !isAtQuit && !run.size && run.actions.length === 0) {
    return ['Only a program that runs on can be explored.'];
  }
  return [
    ...(mayBeMeant ? [`If that is meant to happen, ${spelling.expectExit(status.signal ?? status.code ?? 0)}.`] : []),
    ...(windows ? [`If the program need not handle so small a window, pass ${spelling.minSize(windows.safe)}.`] : []),
    `To accept all such findings, pass ${spelling.checkOff(check)}.`,
  ];
}

function describeWindows({ windows }: Report): string {
  const sizes = windows?.largest.map(printSize) ?? [];
  if (sizes.length === 0) return '';
  return sizes.length === 1
    ? `The largest window that fails is ${sizes[0]}.`
    : `The largest windows that fail are ${sizes.join(' and ')}.`;
}

/** Python has its error at the end of a report, and most others at the start. */
function describeLastWords(lines: readonly string[]): string[] {
  if (lines.length === 0) return [];
  const half = MOST_LAST_WORDS / 2;
  const kept = lines.length > MOST_LAST_WORDS ? [...lines.slice(0, half), '…', ...lines.slice(-half)] : lines;
  return ['It printed:', ...kept.map((line) => `  │ ${line.slice(0, MOST_LINE_CELLS)}`.trimEnd())];
}

export function describeFinding(report: Report): (string | readonly string[])[] {
  const { finding, isConfirmed } = report;
  const { details = [], lastWords = [], grid, marks, notes } = finding;
  // The screen of a program that has ended with a message holds only pieces of that.
  const hasPicture = lastWords.length === 0 && !grid.rows.every(isBlankRow);
  return [
    `The program ${headlineOf(finding)}.`,
    describeActions(finding),
    describeWindows(report),
    isConfirmed ? '' : 'That did not happen again on a fresh start with longer waits, so it may depend on timing.',
    details,
    describeLastWords(lastWords),
    hasPicture ? drawPicture(grid, { marks }) : '',
    notes,
  ];
}

export function describeTrace(session: SessionReader): string {
  try {
    const path = saveTrace(session, session.owner || session.name, 'explore', redactorOf([session]));
    return path === undefined ? '' : traceLine(path);
  } catch (problem) {
    return `The trace could not be saved: ${messageOf(problem)}`;
  }
}
