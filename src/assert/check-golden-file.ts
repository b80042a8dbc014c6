// `toMatchScreenFile` without a runner. No hook comes at the end of a test, so the check stands in for one.
import { Screen } from '../screen/screen.js';
import type { Session } from '../session/session.js';
import { sessionBehind } from '../waiting/subject.js';
import type { AssertionScope, Call } from './call.js';
import { expectGolden, type SnapshotOptions } from './expect-golden.js';
import { fileSlot } from './file-slot.js';
import type { GoldenPolicy, Slot, SnapshotStatus, UpdateMode } from './slot.js';
import { screenOrWatchedOf } from './subject.js';

export interface FileCheck {
  readonly call: Omit<Call, 'scope' | 'isNot'>;
  readonly absolutePath: string;
  readonly givenPath: string;
  readonly mode: UpdateMode;
  /** The real paths of the golden files that have had their one chance to be written. */
  readonly takenFiles: Set<string>;
  /** Gives the error for a program that has crashed. The golden is then left as it was. */
  findCrash(session: Session): Error | undefined;
}

export interface FileVerdict {
  readonly status: SnapshotStatus;
  /** What is wrong, if the status is `unmatched`. */
  readonly message: string;
}

/** A scope that lasts for one check. */
class CheckScope implements AssertionScope {
  readonly mayRecordGoldens: boolean = true;
  readonly isRunRed: boolean = false;
  readonly #undoSteps: (() => void)[] = [];

  onRollBack(undo: () => void): void {
    this.#undoSteps.push(undo);
  }

  rollBack(): void {
    for (const undo of this.#undoSteps.reverse()) undo();
  }

  inOrder<T>(snapshot: () => Promise<T>): Promise<T> {
    return snapshot();
  }

  /** Only the report of a run reads these, and there is no run. */
  noteFailure(): void {}
}

export async function checkGoldenFile(
  received: unknown,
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
  const openSlot = (): Slot => fileSlot(check.absolutePath, check.givenPath, check.takenFiles);
  const verdict = await expectGolden(call, received, '', options, () => ({ policy, openSlot }));
  if (!verdict.pass) return { status: 'unmatched', message: verdict.message() };

  const subject = screenOrWatchedOf(call, received);
  const crash = subject instanceof Screen ? undefined : await crashOnceAtRest(sessionBehind(subject), check);
  if (!crash) return { status, message: '' };
  scope.rollBack();
  throw crash;
}

async function crashOnceAtRest(session: Session, check: FileCheck): Promise<Error | undefined> {
  await session.waitForRest();
  return check.findCrash(session);
}
