// Chooses which screen becomes a golden. Writing is rare and comparing is frequent, so writing can afford to be slow.
import type { Frame } from '../emulator/frames.js';
import { countMarks, differInCaret, showsCaret } from '../screen/cells/caret.js';
import { type Content, layOut } from '../screen/cells/content.js';
import type { Grid } from '../screen/cells/grid.js';
import { sameLook } from '../screen/cells/look.js';
import type { Screen } from '../screen/screen.js';
import { newText } from '../screen/search/new-text.js';
import { NO_PATIENCE, type Outcome, type WaitRequest } from '../session/pace/goals.js';
import { explainMoving } from '../session/pace/moving-cells.js';
import type { Subject } from '../session/subjects/subject.js';
import { holdsOfPast } from '../session/waiting/plan.js';
import { wait } from '../session/waiting/wait.js';
import { itemAt, maxBy } from '../support/collections.js';
import { literal } from '../support/literal.js';
import { LASTING_MS, lengthOf, type Phase, Phases, type ViewRequest } from './phases.js';
import { beginLongLook, timeForShortLookMs } from './time-to-look.js';

/** A state that lasts less than this, such as a pressed button, would make a flaky golden. */
const SHORT_LOOK_MS = 350;
/** A blinking caret or a short animation repeats within this time. */
const COMEBACK_MS = 2000;
/** A frame that is replaced sooner does not count as a phase of a blink. */
const SHORTEST_BLINK_MS = 200;

export interface Writing {
  /** The wait request that a screen must satisfy to be written. */
  readonly request: ViewRequest;
  readonly hasAfter: boolean;
  /** Undefined if there is no usable golden. */
  readonly isStored: ((screen: Screen) => boolean) | undefined;
}

export interface Choice {
  readonly outcome: Outcome;
  /** Why no screen can be written. */
  readonly refusal?: string[];
  /** How long the screen was watched, if the test had no time to watch it for the full period. */
  readonly hurriedMs?: number | undefined;
}

/** The two phases of the last caret blink among the frames. */
function findBlink(frames: readonly Frame[]): [Grid, Grid] | undefined {
  const lasting = frames.filter(({ at }, index) => (frames[index + 1]?.at ?? Infinity) - at >= SHORTEST_BLINK_MS);
  const steps = lasting
    .slice(1)
    .map(({ screen }, index): [Grid, Grid] => [itemAt(lasting, index).screen.grid, screen.grid]);
  return steps.findLast((step) => differInCaret(...step));
}

function explainToast(toast: Phase, lasting: Content): string[] {
  const marker = literal(newText(layOut(lasting), layOut(toast.view)) ?? 'some of its text');
  return [
    'A screen came, and gave way to the one from before the last input. It is not clear which of them is meant.',
    `For the one that came, pass { after: ${marker} }.`,
    `For the one that stayed, write this first: await term.waitFor(${marker}); await term.waitForGone(${marker});`,
  ];
}

class ScreenChooser {
  readonly #subject: Subject;
  readonly #request: ViewRequest;
  readonly #isStored: Writing['isStored'];
  readonly #first: Outcome;
  readonly #settledSince: number;
  /** The end of the wait's own timeout. */
  readonly #deadline: number;

  constructor(subject: Subject, { request, isStored }: Writing, first: Outcome, startedAt: number) {
    this.#subject = subject;
    this.#request = request;
    this.#isStored = isStored;
    this.#first = first;
    this.#settledSince = this.#now - first.settleMs;
    this.#deadline = startedAt + first.allowedMs;
  }

  /** The first screen that stays for a moment, or else `fallback`. */
  async lookShortly(fallback: Outcome): Promise<Outcome> {
    const request = this.#request;
    const isGone = (screen: Screen): boolean => !request.test(screen);
    const timeout = Math.max(this.#spareMs - fallback.settleMs, 0);
    const longWindow = { settle: Math.max(SHORT_LOOK_MS, fallback.settleMs), timeout, shortcut: isGone };
    const lasting = (await this.#findCandidate(longWindow)) ?? fallback;
    return this.#withCaret(lasting);
  }

  async lookLong(): Promise<Choice> {
    const phases = new Phases(this.#subject, this.#request, this.#first);
    const isStored = this.#isStored ?? (() => false);
    const shortLookEnd = this.#settledSince + Math.min(SHORT_LOOK_MS, timeForShortLookMs());
    const look = beginLongLook();
    let kept = await phases.follow(Math.min(this.#deadline, shortLookEnd + look.extraMs), isStored);
    // The time up to a change would have been needed with `after` too, so it is not charged to the budget.
    const lastNewsAt = phases.last.isNews ? phases.last.outcome.stillSince + SHORT_LOOK_MS : -Infinity;
    look.end(this.#now - Math.max(shortLookEnd, lastNewsAt));
    const keepsChanging = !kept && (phases.unsettled !== undefined || phases.all.length > 2);
    if (keepsChanging && this.#now - this.#settledSince >= 2 * LASTING_MS) return this.#refuseMoving(phases);
    if (!kept) {
      const outcome = await this.lookShortly(phases.last.outcome);
      phases.last.endedAt ??= outcome.stillSince;
      phases.add(outcome);
      // A refusal would fail the test, so it is worth the time to tell a toast from a screen that blinks.
      kept = this.#findToast(phases, [phases.last]) ? await phases.follow(this.#deadline, isStored) : undefined;
    }
    const watchedMs = this.#now - phases.last.outcome.stillSince;
    const hurriedMs = !kept && watchedMs < LASTING_MS && this.#now < this.#deadline ? watchedMs : undefined;
    kept ??= [phases.last];
    const toast = kept.some(({ outcome }) => isStored(outcome.value)) ? undefined : this.#findToast(phases, kept);
    if (toast) return { outcome: toast.outcome, refusal: explainToast(toast, phases.last.view) };
    const { outcome } = maxBy(kept, ({ view }) => countMarks(view));
    // On a busy machine, a phase may come and go without ever counting as settled.
    const frames = this.#subject.session.engine.frames().filter(({ at }) => at >= this.#first.stillSince);
    return { outcome: findBlink(frames) ? await this.#withCaret(outcome) : outcome, hurriedMs };
  }

  /** Waits briefly for the program to settle on the stored screen. Returns undefined if it does not. */
  async awaitComeback(): Promise<Outcome | undefined> {
    const request = this.#request;
    const isStored = this.#isStored;
    const comebackMs = this.#settledSince + SHORT_LOOK_MS + COMEBACK_MS - this.#now;
    if (!isStored || comebackMs <= 0) return undefined;
    const timeout = Math.min(comebackMs, this.#first.allowedMs / 2, timeForShortLookMs());
    return this.#findCandidate({
      test: (screen) => request.test(screen) && isStored(screen),
      timeout,
      patienceMs: NO_PATIENCE,
    });
  }

  get #now(): number {
    return this.#subject.session.clock.now();
  }

  get #spareMs(): number {
    return Math.max(Math.min(this.#deadline - this.#now, timeForShortLookMs()), 0);
  }

  /** Runs an optional wait, and returns its outcome only if it found a screen. */
  async #findCandidate(rules: Partial<WaitRequest>): Promise<Outcome | undefined> {
    const outcome = await wait(this.#subject, { ...this.#request, ...rules, goal: 'candidate' });
    return outcome.ended === 'met' && outcome.holds ? outcome : undefined;
  }

  /**
   * If the program has been seen to blink a caret, waits for the other phase and picks the one that shows the caret.
   */
  async #withCaret(outcome: Outcome): Promise<Outcome> {
    const { view, test } = this.#request;
    const blink = findBlink(this.#subject.session.engine.frames());
    if (!blink || showsCaret(outcome.value.grid, blink) || this.#isStored?.(outcome.value)) return outcome;
    const shown = view(outcome.value);
    const isOtherPhase = (screen: Screen): boolean => test(screen) && differInCaret(view(screen), shown);
    const timeout = Math.min(LASTING_MS, this.#spareMs);
    const other = await this.#findCandidate({ test: isOtherPhase, timeout, patienceMs: NO_PATIENCE });
    return other && countMarks(view(other.value)) > countMarks(shown) ? other : outcome;
  }

  /** Finds a toast: a screen that stayed for a while, and was then replaced by the screen from before the last key. */
  #findToast({ all }: Phases, kept: readonly Phase[]): Phase | undefined {
    const isKept = (view: Content): boolean =>
      kept.some((phase) => sameLook(phase.view, view) || differInCaret(phase.view, view));
    const toast = all.find((phase) => lengthOf(phase) >= SHORT_LOOK_MS && !isKept(phase.view));
    if (!toast) return undefined;
    const before = this.#subject.readAt(this.#subject.session.lastKey.before);
    return holdsOfPast({ test: (screen) => isKept(this.#request.view(screen)) }, before) ? toast : undefined;
  }

  #refuseMoving({ all, last, lastingMs, unsettled }: Phases): Choice {
    const views = unsettled?.moving.length ? unsettled.moving : all.slice(-3).map(({ view }) => view);
    const refusal = [
      `No screen lasted for ${lastingMs} ms, so a golden would flake. For one that shows only briefly, pass its text as after.`,
      ...explainMoving(views),
    ];
    return { outcome: last.outcome, refusal };
  }
}

/** Waits for the screen to write: the stored one if the program settles on it, or else the first that lasts. */
export async function waitToWrite(subject: Subject, writing: Writing): Promise<Choice> {
  const { request, hasAfter, isStored } = writing;
  const startedAt = subject.session.clock.now();
  const first = await wait(subject, request);
  if (first.ended !== 'met' || request.shortcut?.(first.value) || isStored?.(first.value)) return { outcome: first };

  const chooser = new ScreenChooser(subject, writing, first, startedAt);
  const choice = hasAfter ? { outcome: await chooser.lookShortly(first) } : await chooser.lookLong();
  const comeback = isStored?.(choice.outcome.value) ? undefined : await chooser.awaitComeback();
  return comeback ? { outcome: comeback } : choice;
}

/**
 * Virtual time is deterministic, so no search is needed. The golden is the screen one quiet window after its marker.
 */
export async function takeOnVirtualClock(subject: Subject, request: WaitRequest): Promise<Outcome> {
  const outcome = await wait(subject, { ...request, goal: 'look', isAssertion: true });
  return { ...outcome, value: subject.read() };
}
