// Which screen becomes a golden. Writing is rare and comparing is frequent, so writing takes its time.
import type { Screen } from '../screen/screen.js';
import { currentScope } from '../session/scope.js';
import type { Subject } from '../session/waiting/subject.js';
import type { Outcome, WaitRequest } from '../session/waiting/goal.js';
import { wait } from '../session/waiting/wait.js';

/** A state that is shorter than this, such as the pressed look of a button, makes a golden that flakes. */
const LASTING_MS = 350;
/** A caret that blinks, or a short animation, has come round within this time. */
const COMEBACK_MS = 2000;

/** What the search for a better screen may take, if the rest of the test is to have time too. */
const spareMs = (): number => (currentScope()?.timeLeftMs ?? Infinity) / 3;

/** Gives the screen of an optional wait, if it has found one. */
async function findCandidate(subject: Subject, request: Omit<WaitRequest, 'goal'>): Promise<Outcome | undefined> {
  const outcome = await wait(subject, { ...request, goal: 'candidate' });
  return outcome.ended === 'met' && outcome.holds ? outcome : undefined;
}

/**
 * Waits for the screen to write. That is the stored one if the program settles on it, now or soon, and else the first
 * that lasts. `request` is met by any screen that may be written, and `isStored` is absent while there is no golden.
 */
export async function waitToWrite(
  subject: Subject,
  request: WaitRequest,
  isStored: ((screen: Screen) => boolean) | undefined,
): Promise<Outcome> {
  const { clock } = subject.session;
  const startedAt = clock.now();
  const first = await wait(subject, request);
  if (first.ended !== 'met' || request.shortcut?.(first.value) || isStored?.(first.value)) return first;

  const timeLeftMs = Math.min(startedAt + first.allowedMs - clock.now(), spareMs());
  const isGone = (screen: Screen): boolean => !request.test(screen);
  const longWindow = { ...request, settle: LASTING_MS, timeout: timeLeftMs, shortcut: isGone };
  const lasting = first.settleMs < LASTING_MS ? ((await findCandidate(subject, longWindow)) ?? first) : first;
  if (!isStored || isStored(lasting.value)) return lasting;

  const timeout = Math.min(COMEBACK_MS, first.allowedMs / 2, spareMs());
  const test = (screen: Screen): boolean => request.test(screen) && isStored(screen);
  return (await findCandidate(subject, { ...request, test, timeout, failFast: true })) ?? lasting;
}

/** Virtual time repeats itself, so no screen is searched for. A golden is what shows one window after its marker. */
export async function takeOnVirtualClock(subject: Subject, request: WaitRequest): Promise<Outcome> {
  const outcome = await wait(subject, { ...request, goal: 'appearance', isAssertion: true });
  return { ...outcome, value: subject.read() };
}
