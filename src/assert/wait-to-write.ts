// Which screen becomes a golden. Writing is rare and comparing is frequent, so writing takes its time.
import type { Screen } from '../screen/screen.js';
import { currentScope } from '../session/scope.js';
import { sessionBehind, type View, type Watched } from '../session/waiting/subject.js';
import type { Goal, Outcome } from '../session/waiting/goal.js';
import { wait } from '../session/waiting/wait.js';

/** A state that is shorter than this, such as the pressed look of a button, makes a golden that flakes. */
const LASTING_MS = 350;
/** A caret that blinks, or a short animation, has come round within this time. */
const COMEBACK_MS = 2000;

export interface WriteRequest {
  readonly watched: Watched;
  readonly view: View;
  /** Any settled screen that may be written. */
  readonly goal: Goal;
  /** Whether a screen equals the golden, if there is one already. */
  readonly isStored: ((screen: Screen) => boolean) | undefined;
}

/** What patience may take, if the rest of the test is to have time too. */
const spareMs = (): number => (currentScope()?.timeLeftMs ?? Infinity) / 3;

/** The first screen that stays for long, unless there is none, or the marker of `after` goes first. */
async function lastingScreen(
  { watched, view, goal }: WriteRequest,
  first: Outcome,
  timeLeftMs: number,
): Promise<Outcome> {
  if (first.settleMs >= LASTING_MS) return first;
  const isGone = (screen: Screen): boolean => !goal.test(screen);
  const timeout = Math.min(timeLeftMs, spareMs());
  const lasting = await wait(
    watched,
    { ...goal, settle: LASTING_MS, timeout, shortcut: isGone, isOptional: true },
    view,
  );
  return lasting.ended === 'met' && lasting.holds ? lasting : first;
}

/** Waits for the screen to write. That is the stored one if the program settles on it, now or soon. */
export async function waitToWrite(request: WriteRequest): Promise<Outcome> {
  const { watched, view, goal, isStored } = request;
  const { clock } = sessionBehind(watched);
  const startedAt = clock.now();
  const first = await wait(watched, goal, view);
  if (first.ended !== 'met' || goal.shortcut?.(first.value) || isStored?.(first.value)) return first;

  const lasting = await lastingScreen(request, first, startedAt + first.allowedMs - clock.now());
  if (!isStored || isStored(lasting.value)) return lasting;

  const timeout = Math.min(COMEBACK_MS, first.allowedMs / 2, spareMs());
  const test = (screen: Screen): boolean => goal.test(screen) && isStored(screen);
  const comeback = await wait(watched, { ...goal, test, timeout, failFast: true, isOptional: true }, view);
  return comeback.ended === 'met' && comeback.holds ? comeback : lasting;
}
