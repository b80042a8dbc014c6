// The messages that describe a finding to the user.
import { printAction } from '../../emulator/input/action.js';
import { traceLine } from '../../goldens/run-folder.js';
import { drawPicture } from '../../screen/render/picture.js';
import type { SessionReader, Size } from '../../session/session.js';
import { redactorOf } from '../../session/state/secrets.js';
import { messageOf } from '../../support/errors.js';
import { count } from '../../support/text.js';
import { saveTrace } from '../trace/recorder.js';
import type { Finding } from './finding.js';
import type { Checks } from './options.js';

/** How the options are written: in a test, or on the command line. */
export interface Spelling {
  checkOff(check: keyof Checks): string;
  minSize(size: Size): string;
  expectExit(ending: string | number): string;
}

function describeActions({ run, isAtQuit }: Finding): string[] {
  const ending = isAtQuit ? ' and the key that quits' : '';
  if (run.size) return [`It does so when it is started at ${run.size.cols}x${run.size.rows}.`];
  if (run.actions.length === 0) return [isAtQuit ? 'It takes only the key that quits.' : 'It takes no action.'];
  const lines = run.actions.map((action) => `  ${printAction(action)}`);
  return [`It takes ${count(run.actions.length, 'action')}${ending}:`, ...lines];
}

export function describeSuspicion(finding: Finding): string[] {
  return [`It had not yet confirmed that the program ${finding.headline}.`, ...describeActions(finding)];
}

/** The smallest `minSize` that excludes each window of a finding that is smaller than the usual one. */
function sizeAbove({ run }: Finding, home: Size): Size | undefined {
  const resizes = run.actions.flatMap(({ call, args }) =>
    call === 'resize' ? [{ cols: args[0], rows: args[1] }] : [],
  );
  const sizes = run.size ? [run.size] : resizes;
  const above = (side: keyof Size, least: number): number =>
    Math.max(least, ...sizes.filter((size) => size[side] < home[side]).map((size) => size[side] + 1));
  const size = { cols: above('cols', 2), rows: above('rows', 1) };
  const isSmall = sizes.some(({ cols, rows }) => cols <= home.cols / 2 || rows <= home.rows / 2);
  return isSmall ? size : undefined;
}

/** The options that would accept a finding. */
export function describeRemedies(finding: Finding, home: Size, spelling: Spelling): string[] {
  const { check, isAtQuit, run, session } = finding;
  const status = session.exitBeforeClose;
  if (check === 'exit' && isAtQuit && status) {
    return [`If that is meant to happen, ${spelling.expectExit(status.signal ?? status.code ?? 0)}.`];
  }
  if (check === 'exit' && !run.size && run.actions.length === 0) {
    return ['Only a program that runs on can be explored.'];
  }
  const size = sizeAbove(finding, home);
  return [
    ...(size ? [`If the program need not handle so small a window, pass ${spelling.minSize(size)} or more.`] : []),
    ...(check === 'exit' && run.actions.at(-1)?.call === 'press'
      ? ['If that key should end it, make it the key that quits.']
      : []),
    `To accept all such findings, pass ${spelling.checkOff(check)}.`,
  ];
}

export function describeFinding(finding: Finding, isConfirmed: boolean): (string | readonly string[])[] {
  const { headline, details = [], grid, marks, notes } = finding;
  return [
    `The program ${headline}.`,
    describeActions(finding),
    isConfirmed ? '' : 'That did not happen again on a fresh start with longer waits, so it may depend on timing.',
    details,
    drawPicture(grid, { marks }),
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
