// `toMatchScreenFile` without a runner. No hook comes at the end of a test, so the check stands in for one.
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
  /** Throws for an ending that is neither good nor stated. The golden is then left as it was. */
  assertEnding(session: Session): void;
}

export interface FileVerdict {
  readonly status: SnapshotStatus;
  /** What is wrong, if the status is `unmatched`. */
  readonly message: string;
  /** The terminal that was checked, unless that was a screen. */
  readonly session: Session | undefined;
  /** Leaves the golden as it was before the check. */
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

  /** Only the report of a run reads these, and there is no run. */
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
