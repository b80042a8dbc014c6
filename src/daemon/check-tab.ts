import { resolve } from 'node:path';
import { checkGoldenFile, type FileCheck } from '../assert/check-golden-file.js';
import { assertGoldenPath } from '../assert/file-slot.js';
import type { Session } from '../session/session.js';
import { quote } from '../support/text.js';
import { assertString, listOf, oneOf } from '../support/validate.js';
import { describeCrash } from '../terminal/crash.js';
import type { Terminal } from '../terminal/terminal.js';
import { errorWithScreen } from '../waiting/describe-session.js';
import type { ActionResult, Checking } from './messages.js';
import { patternOf } from './pattern.js';
import { CommandError } from './protocol.js';

/** A script has no way to say that it expects a crash, so each one counts. */
function findCrash(session: Session): Error | undefined {
  const crash = describeCrash(session);
  return crash === undefined ? undefined : errorWithScreen(session, 'PROCESS_EXITED', [crash]);
}

/** Compares a tab with a golden file, and writes that where the mode allows. */
export async function checkTab(terminal: Terminal, request: Checking): Promise<ActionResult<'check'>> {
  const { tab, file, folder, mode, color, masks, after, styles, cursor, timeout } = request;
  assertGoldenPath(file, 'The file');
  oneOf('all', 'new', 'none')(mode, 'The mode');
  listOf(assertString)(masks, '--mask');
  const check: FileCheck = {
    call: { name: 'check', title: `The check of the tab ${quote(tab)} failed.`, color },
    absolutePath: resolve(folder, file),
    givenPath: file,
    mode,
    takenFiles: new Set(),
    findCrash,
  };
  const mask = masks.length > 0 ? masks.map(patternOf) : undefined;
  const subject = request.transcript ? terminal.transcript : terminal;
  const { status, message } = await checkGoldenFile(subject, check, { after, mask, styles, cursor, timeout });
  if (status === 'unmatched') throw new CommandError('MISMATCH', message);
  return { status };
}
