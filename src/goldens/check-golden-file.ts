// `toMatchScreenFile` without a runner. There is no end-of-test hook, so the check does that hook's work itself.
import { Screen } from '../screen/screen.js';
import type { Session } from '../session/session.js';
import type { Subject } from '../session/subjects/subject.js';
import { finishLastInput } from '../session/verdict/last-input.js';
import type { AssertionScope, Call } from './call.js';
import type { Claims } from './claims.js';
import { expectGolden, type SnapshotOptions } from './expect-golden.js';
import { fileSlot } from './file-slot.js';
import type { GoldenPolicy, Slot, SnapshotStatus, UpdateMode } from './slot.js';

export interface FileCheck {
  readonly call: Omit<Call, 'scope' | 'isNot'>;
  readonly absolutePath: string;
  readonly givenPath: string;
  readonly mode: UpdateMode;
  readonly claims: Claims;
  /** Throws if the program ended badly and the test did not expect that. The golden is then left unchanged. */
  assertEnding(session: Session): void;
}

export interface FileVerdict {
  readonly status: SnapshotStatus;
  /** What is wrong, if the status is `unmatched`. */
  readonly message: string;
  /** The session that was checked. Undefined for a Screen. */
  readonly session: Session | undefined;
  /** Restores the golden to what it was before the check. */
  readonly rollBack: () => void;
}

/** A scope that lasts for one check. */
class CheckScope implements AssertionScope {
  readonly mayRecordGoldens: boolean = true;
  readonly isRunRed: boolean = false;
  readonly isMeantToFail: boolean = false;
  readonly #undoSteps: (() => void)[] = [];

  onRollBack(undo: () => void): void {
    this.#undoSteps.push(undo);
  }

  rollBack(): void {
    for (const undo of this.#undoSteps.splice(0).reverse()) undo();
  }

  inOrder<T>(snapshot: () => Promise<T>): Promise<T> {
    return snapshot();
  }

  /** Only a run's report reads failures, and without a runner there is no report. */
  noteFailure(): void {}
}

export async function checkGoldenFile(
  subject: Screen | Subject,
  check: FileCheck,
  options: SnapshotOptions | undefined,
): Promise<FileVerdict> {
  const scope = new CheckScope();
  const call: Call = { ...check.call, isNot: false, scope };
  let status: SnapshotStatus = 'unmatched';
  const policy: GoldenPolicy = {
    mode: check.mode,
    count(counted) {
      status = counted;
    },
  };
  const openSlot = (): Slot => fileSlot(check.absolutePath, check.givenPath, check.claims);
  const verdict = await expectGolden(call, subject, '', options, () => ({ policy, openSlot }));
  const session = subject instanceof Screen ? undefined : subject.session;
  const rollBack = (): void => scope.rollBack();
  if (!verdict.pass) return { status: 'unmatched', message: verdict.message(), session, rollBack };

  try {
    if (session) await finishLastInput(session, 'in use');
    if (session) check.assertEnding(session);
  } catch (error) {
    rollBack();
    throw error;
  }
  return { status, message: '', session, rollBack };
}
