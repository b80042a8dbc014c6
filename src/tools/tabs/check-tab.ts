import { resolve } from 'node:path';
import { checkGoldenFile, type FileCheck } from '../../goldens/check-golden-file.js';
import type { Claims } from '../../goldens/claims.js';
import { assertGoldenPath } from '../../goldens/file-slot.js';
import type { Session } from '../../session/session.js';
import { assertExpectedExit, demandedExit, type ExitTerms } from '../../session/state/ending.js';
import { DEFAULT_TIMEOUT_MS } from '../../session/state/options.js';
import { screenOf } from '../../session/subjects/subject.js';
import { awaitDemandedExit } from '../../session/verdict/last-input.js';
import type { Remedies } from '../../session/verdict/too-little.js';
import { endingError, explainMissingExit } from '../../session/verdict/verdict.js';
import { errorWithScreen } from '../../session/waiting/describe-session.js';
import { CommandError } from '../../support/command-error.js';
import { quote } from '../../support/text.js';
import { assertString, listOf, oneOf } from '../../support/validate.js';
import { adviseFlag } from './ending.js';
import type { ActionResult, Checking } from './messages.js';
import { patternOf } from './pattern.js';
import type { Tab } from './tab.js';

/** Each check is a separate run, so no other check can claim its golden. */
const UNCONTESTED: Claims = { isSettledOn: () => false, take: () => () => {} };

const REMEDIES: Remedies = {
  transcript: 'pass --transcript',
  moreRows: (rows) => `open the tab with --rows ${rows}`,
  runningScreen: 'check the tab before the key that quits, and without --transcript',
  waitFirst: 'pass --after with some of its text',
};

/** Each check tests the exit status again, since a script continues after a failed check. */
function assertEnding(session: Session, terms: ExitTerms): void {
  const demanded = demandedExit(terms);
  if (demanded && !session.exit) throw errorWithScreen(session, 'WAIT_TIMEOUT', explainMissingExit(demanded));
  const error = endingError(session, adviseFlag, terms);
  if (error) throw error;
}

/** Compares a tab with a golden file, and writes the file if the update mode allows. */
export async function checkTab(tab: Tab, request: Checking): Promise<ActionResult<'check'>> {
  const { terminal, journal } = tab;
  const { file, folder, mode, color, masks, after, styles, cursor, timeout, expectExit } = request;
  assertGoldenPath(file, 'The file');
  oneOf('all', 'new', 'none')(mode, 'The mode');
  listOf(assertString)(masks, '--mask');
  if (expectExit !== undefined) assertExpectedExit(expectExit, '--expect-exit');
  const check: FileCheck = {
    call: { name: 'check', title: `The check of the tab ${quote(tab.name)} failed.`, color, remedies: REMEDIES },
    absolutePath: resolve(folder, file),
    givenPath: file,
    mode,
    claims: UNCONTESTED,
    assertEnding: (session) => assertEnding(session, { stated: expectExit, permitted: tab.settings.expectExit }),
  };
  await awaitDemandedExit(terminal.session, { stated: expectExit });
  const mask = masks.length > 0 ? masks.map(patternOf) : undefined;
  const subject = request.transcript ? terminal.transcript.source : screenOf(terminal.session);
  // The defaults stay out, so that an exported test does not spell them.
  const options = { after, mask, styles: styles ? undefined : false, cursor: cursor ? undefined : false, timeout };
  const { status, message } = await checkGoldenFile(subject, check, {
    ...options,
    timeout: timeout ?? DEFAULT_TIMEOUT_MS,
  });
  if (status === 'unmatched') throw new CommandError('MISMATCH', message);
  if (expectExit !== undefined) tab.statedEndings.push(expectExit);
  journal.add({ kind: 'file', path: check.absolutePath, isOfTranscript: request.transcript === true, options });
  return { status };
}
