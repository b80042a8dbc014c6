// How the last key affects a wait: the rules by which a check judges the program's response to that key.
import type { Screen } from '../../screen/screen.js';
import { blankScreenLike } from '../../screen/search/erase.js';
import { type Goal, GOALS, type WaitRequest } from '../pace/goals.js';
import type { Finding } from '../state/last-key.js';
import { DEFAULT_SETTLE_MS } from '../state/options.js';
import type { Subject } from '../subjects/subject.js';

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
  return subject.session.input.hasUnsentInput ? subject.read() : subject.readAt(subject.session.lastKey.before);
}

/** A screen that passes the predicate, among those shown while the last key's call was pending. */
function lookBack(subject: Subject, request: WaitRequest, settleMs: number): Screen | undefined {
  const { lastKey, clock, input } = subject.session;
  if (input.hasUnsentInput) return undefined;
  const notBefore = clock.now() - (request.lookBackMs ?? Math.max(settleMs, DEFAULT_SETTLE_MS));
  const glimpse = lastKey.findGlimpse((moment) => holdsOfPast(request, subject.readAt(moment)), notBefore);
  return glimpse && subject.readAt(glimpse);
}

/**
 * Whether an earlier check found what should be absent: it was on that check's screen, and the check fails without it.
 */
function hasFound(finding: Finding, request: WaitRequest): boolean {
  const { test, erase } = request;
  const wasThere = holdsOfPast({ test: (screen) => !test(screen) }, finding.screen);
  if (!wasThere || !holdsOfPast(finding, finding.screen)) return false;
  return !holdsOfPast(finding, erase?.(finding.screen) ?? blankScreenLike(finding.screen));
}

function goalForAbsence(subject: Subject, request: WaitRequest): Goal {
  const { lastKey, input, isOver } = subject.session;
  if (isOver) return GOALS.lasting;
  if (!input.hasUnsentInput && lastKey.findings.some((finding) => hasFound(finding, request))) return GOALS.lasting;
  return holdsOfPast(request, readBeforeKey(subject)) ? GOALS.absence : GOALS.removal;
}

/** A screen that violated an absence check for a whole quiet window while the last key's call was pending. */
function findMissedOffence(subject: Subject, request: WaitRequest, settleMs: number): Screen | undefined {
  const { lastKey, input } = subject.session;
  let lastedMs = 0;
  for (const glimpse of lastKey.isHeld && !input.hasUnsentInput ? lastKey.glimpses : []) {
    const screen = subject.readAt(glimpse.moment);
    lastedMs = holdsOfPast(request, screen) ? 0 : lastedMs + glimpse.lastedMs;
    if (lastedMs > 0 && lastedMs >= settleMs) return screen;
  }
  return undefined;
}

function planAbsence(subject: Subject, request: WaitRequest, settleMs: number): Plan {
  const goal = goalForAbsence(subject, request);
  return { goal, offence: goal.isRefutable && findMissedOffence(subject, request, settleMs) };
}

export interface Plan {
  readonly goal: Goal;
  /** A match that the wait starts with. */
  readonly glimpse?: Screen | undefined;
  /** A screen that fails the wait at once. */
  readonly offence?: Screen | undefined;
}

export function planWait(subject: Subject, request: WaitRequest, settleMs: number): Plan {
  const goal: Goal = GOALS[request.goal];
  const { lastKey } = subject.session;
  if (request.goal === 'absence') return planAbsence(subject, request, settleMs);
  if (!goal.ifTrueBefore) return { goal };
  if (lastKey.hasSettled(subject.name, settleMs) && !subject.hasQueuedInput()) return { goal };
  const wasTrue = holdsOfPast(request, readBeforeKey(subject));
  if (wasTrue) return { goal: { ...goal.ifTrueBefore, acceptsBlank: !lastKey.isStart } };
  return { goal, glimpse: lookBack(subject, request, settleMs) };
}
