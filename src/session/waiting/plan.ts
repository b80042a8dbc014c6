// How the last key bears on a wait. These are the rules by which a check judges the program's answer to that key.
import type { Screen } from '../../screen/screen.js';
import { type Goal, GOALS, type WaitRequest } from './goal.js';
import type { Subject } from './subject.js';

/** A predicate may throw on a screen that it was not written for. */
export function holdsOfPast({ test }: Pick<WaitRequest, 'test'>, screen: Screen): boolean {
  try {
    return test(screen);
  } catch {
    return false;
  }
}

/** While a key still waits to be sent, the present screen is the one before it. */
function readBeforeKey(subject: Subject): Screen {
  return subject.hasQueuedInput() ? subject.read() : subject.readAt(subject.session.lastKey.before);
}

export function goalFor(subject: Subject, request: WaitRequest, settleMs: number): Goal {
  const goal: Goal = GOALS[request.goal];
  const { lastKey } = subject.session;
  if (!goal.ifTrueBefore) return goal;
  const hasSettled = lastKey.hasSettled(subject.name, settleMs) && !subject.hasQueuedInput();
  if (hasSettled || !holdsOfPast(request, readBeforeKey(subject))) return goal;
  return { ...goal.ifTrueBefore, acceptsBlank: !lastKey.isStart };
}
