// Golden files for any test runner.
import { AssertionError } from 'node:assert';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { goldenSubjectOf } from '../matchers/support/subject.js';
import type { Agent } from './addons/agent/agent.js';
import { checkGoldenFile, type FileCheck, type FileVerdict } from './goldens/check-golden-file.js';
import { type Claims, RunClaims } from './goldens/claims.js';
import type { SnapshotOptions } from './goldens/expect-golden.js';
import { assertGoldenPath } from './goldens/file-slot.js';
import { setRunner } from './goldens/run-folder.js';
import { callerOf } from './goldens/storage/call-position.js';
import { updateModeOutsideRunner } from './goldens/update-mode.js';
import type { Screen } from './screen/screen.js';
import { currentScope } from './session/scope.js';
import { assertGoodEnding } from './session/verdict/verdict.js';
import { getOrCreate } from './support/collections.js';
import { wantsColor } from './support/color.js';
import { adoptStack, atCallSite } from './support/errors.js';
import { uniqueName } from './support/names.js';
import { shared } from './support/shared.js';
import { quote } from './support/text.js';
import type { Terminal } from './terminal/terminal.js';
import type { Transcript } from './terminal/transcript.js';

const run = shared('assertGolden', () => ({ execution: uniqueName(), claims: new Map<string, Claims>() }));

/** Without a runner, the test file is unknown. The main script and the caller's file identify it instead. */
function claimsFor(site: object): Claims {
  const isWorker = process.connected || process.env.NODE_TEST_CONTEXT !== undefined;
  if (isWorker && !currentScope()) setRunner(process.ppid);
  const holder = `${process.argv[1]} ${callerOf(site, '')?.path}`;
  return getOrCreate(run.claims, holder, () => new RunClaims({ holder, execution: run.execution }));
}

function checkFor(path: string | URL, site: object): FileCheck {
  const givenPath = path instanceof URL ? fileURLToPath(path) : path;
  assertGoldenPath(givenPath, 'The second argument of assertGolden');
  return {
    call: {
      name: 'assertGolden',
      title: `assertGolden(…, ${quote(givenPath)})`,
      updateSwitch: 'TTYSNAP_UPDATE=1',
      color: wantsColor(),
    },
    absolutePath: resolve(givenPath),
    givenPath,
    mode: updateModeOutsideRunner(false),
    claims: claimsFor(site),
    assertEnding: assertGoodEnding,
  };
}

/** A failing test must store no screen. Without a plugin, the only failure that we can see is the program's. */
function rollBackOnFailure({ session, rollBack }: FileVerdict): void {
  const scope = currentScope();
  if (scope) return scope.onRollBack(rollBack);
  session?.subscribe(({ type }) => {
    if (type === 'close' && session.ending.failsTest) rollBack();
  });
}

/**
 * Waits until `subject` equals the golden in a file, and rejects with an `AssertionError` if it does not. A relative
 * path is resolved from the working folder. A missing golden is written, except in CI. With `TTYSNAP_UPDATE=1`, all
 * goldens are written.
 * @example await assertGolden(term, 'goldens/menu.screen', { after: 'Pick a task' });
 */
export async function assertGolden(
  subject: Terminal | Screen | Transcript | Agent,
  path: string | URL,
  options?: SnapshotOptions,
): Promise<void> {
  const site = {};
  Error.captureStackTrace(site, assertGolden);
  const verdict = await atCallSite(() => {
    const check = checkFor(path, site);
    return checkGoldenFile(goldenSubjectOf(check.call, subject), check, options);
  });
  if (verdict.status !== 'unmatched') return rollBackOnFailure(verdict);
  throw adoptStack(new AssertionError({ message: verdict.message }), site, 0);
}
