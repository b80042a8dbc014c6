// An assertion against a golden. It reads the golden without using it up, retries with our own comparison, and then
// commits exactly once, so that the runner's counts and `-u` behave as they do for its own snapshots.
import { type Content, endingWords, exitIn, isOpenEnded, rowsOf } from '../screen/cells/content.js';
import type { GoldenFormat } from '../screen/cells/grid.js';
import { sameLook } from '../screen/cells/look.js';
import { withHeight } from '../screen/cells/region.js';
import { countChangedCells } from '../screen/diff/diff.js';
import { formatOf, normalizeGolden } from '../screen/golden/parse.js';
import { printGolden } from '../screen/golden/print.js';
import { NO_MASK } from '../screen/masks/mask.js';
import { drawPicture } from '../screen/render/picture.js';
import { Screen } from '../screen/screen.js';
import type { Outcome, View } from '../session/pace/goals.js';
import { explainMoving, movingCells } from '../session/pace/moving-cells.js';
import type { Session } from '../session/session.js';
import { assertCondition, type Condition } from '../session/state/options.js';
import type { Subject } from '../session/subjects/subject.js';
import { explainTooLittle } from '../session/verdict/too-little.js';
import { toTest } from '../session/waiting/condition.js';
import { describeCondition, explainMissing } from '../session/waiting/diagnosis.js';
import { wait } from '../session/waiting/wait.js';
import { required } from '../support/collections.js';
import { assertBoolean, checkOptions, invalid, type Rules } from '../support/validate.js';
import type { Call, Verdict } from './call.js';
import { evaluate, type Expectation, type Explanation, headline, type Live, nounFor } from './evaluate.js';
import { mayFailFast, patienceOf } from './patience.js';
import type { ViewRequest } from './phases.js';
import { explainRejection } from './rejection.js';
import { explainSecretIn } from './secret-in-golden.js';
import {
  commit,
  type GoldenPolicy,
  holdsGolden,
  mayWrite,
  OTHER_SCREEN,
  readStored,
  reject,
  type Slot,
} from './slot.js';
import {
  assertComparable,
  COMPARE_RULES,
  type CompareOptions,
  explainBlindMasks,
  explainReplaced,
  lossForGolden,
  viewOf,
} from './view.js';
import { type Choice, takeOnVirtualClock, waitToWrite } from './wait-to-write.js';
import { withWholeFrame } from './whole-frame.js';

/** What goes into a golden, and when it is taken. */
export interface SnapshotOptions extends CompareOptions {
  /**
   * Take the screen only once it shows this. By default, a golden is written from the first screen that lasts 1,200 ms.
   */
  readonly after?: Condition;
  /** Keep the blank lines at the end of a component that was rendered without `rows`. */
  readonly exact?: boolean;
}

const SNAPSHOT_RULES: Rules<SnapshotOptions> = { ...COMPARE_RULES, after: assertCondition, exact: assertBoolean };

const fitTo = (stored: Content, view: Content): Content =>
  isOpenEnded(view) ? withHeight(view, rowsOf(stored).length) : view;

/** The header of a golden that was stored before this run declares how the program is expected to end. */
function noteEndingInGolden(session: Session, slot: Slot): void {
  const stored = readStored(slot);
  const isFromThisRun = slot.isTaken && session.ending.isNewInGolden;
  const exit = isFromThisRun || !stored || stored instanceof Error ? undefined : exitIn(stored);
  session.noteGolden(exit && endingWords(exit));
}

function warnIfHurried({ name }: Slot, choice: Choice | undefined): void {
  if (choice?.hurriedMs === undefined) return;
  const cause = `its screen was watched for only ${Math.round(choice.hurriedMs)} ms, to keep the test within its timeout`;
  console.warn(
    `ttysnap: ${name} may lack a late change: ${cause}. Review it, or raise that timeout and write it again.`,
  );
}

function goldenViewOf(options: SnapshotOptions, format: GoldenFormat): View {
  const view = viewOf(options, format);
  return options.exact && !options.region ? withWholeFrame(view) : view;
}

/** Where a golden is kept. */
export interface GoldenStore {
  readonly policy: GoldenPolicy;
  /** Returns the slot's current state. A concurrent test may write to it during a wait. */
  openSlot(): Slot;
}

class GoldenExpectation implements Expectation {
  readonly title: string;
  readonly #call: Call;
  readonly #options: SnapshotOptions;
  readonly #store: GoldenStore;
  readonly #showsAfter: (screen: Screen) => boolean;
  readonly #views: Readonly<Record<GoldenFormat, View>>;
  /** How the screen to write was chosen, if one was. */
  #choice: Choice | undefined;

  constructor(call: Call, title: string, options: SnapshotOptions, store: GoldenStore) {
    this.title = title;
    this.#views = { 1: goldenViewOf(options, 1), 2: goldenViewOf(options, 2) };
    this.#call = call;
    this.#options = options;
    this.#store = store;
    this.#showsAfter = options.after === undefined ? () => true : toTest(options.after);
  }

  async waitOn(subject: Subject): Promise<Outcome> {
    const slot = this.#store.openSlot();
    const isStored = this.#testForStored(slot);
    const { timeout, settle } = this.#options;
    const shortcut = (screen: Screen): boolean => this.#explainLoss(screen) !== undefined;
    const request: ViewRequest = {
      goal: 'settled',
      timeout,
      settle,
      shortcut,
      test: this.#showsAfter,
      view: this.#viewFor(slot),
    };
    if (subject.session.pace.time.standsStill) return takeOnVirtualClock(subject, request);
    if (this.#mayWrite(slot)) {
      const choice = await waitToWrite(subject, { request, isStored, hasAfter: this.#options.after !== undefined });
      this.#choice = choice;
      return choice.outcome;
    }
    const test = (screen: Screen): boolean => this.#showsAfter(screen) && (isStored?.(screen) ?? true);
    const patienceMs = patienceOf(this.#call, subject, this.#options, this.#showsAfter);
    return wait(subject, {
      ...request,
      test,
      distance: (screen) => this.#distanceFromStored(slot, screen),
      patienceMs,
      mayEndEarly: mayFailFast(subject, this.#options) ? this.#showsAfter : undefined,
    });
  }

  conclude(screen: Screen, live: Live | undefined): Explanation | undefined {
    const { policy } = this.#store;
    const slot = this.#store.openSlot();
    const content = this.#contentFor(slot, screen);
    const objection =
      this.#explainLoss(screen) ??
      explainReplaced(this.#call, screen) ??
      this.#explainNoAfter(screen, live) ??
      this.#explainUnfit(slot, screen, live);
    if (objection) {
      reject(this.#call, policy, slot);
      return objection;
    }
    const result = commit(this.#call, policy, slot, new Screen({ ...screen.state, content, masker: NO_MASK }));
    if (result === 'has another screen') return { lines: [`${slot.name} is left as it is.`, OTHER_SCREEN] };
    const hasPassed = result === 'passed';
    if (hasPassed && live && exitIn(content)) noteEndingInGolden(live.session, slot);
    if (hasPassed) {
      warnIfHurried(slot, this.#choice);
      const view = this.#viewFor(slot);
      const test = (other: Screen): boolean => sameLook(view(other), view(screen));
      live?.session.lastKey.noteFinding({ test, screen });
      return undefined;
    }
    const explanation = explainRejection(this.#call, slot, content, live?.session);
    return { ...explanation, lines: [...explanation.lines, ...explainMoving(live?.outcome.moving ?? [])] };
  }

  /** A golden that an earlier run stored in format 1 is compared without what format 2 adds, until it is rewritten. */
  #viewFor(slot: Slot): View {
    const isKept = slot.stored !== undefined && !slot.isPicture && !slot.isTaken && !this.#mayWrite(slot);
    return this.#views[isKept ? formatOf(required(slot.stored)) : 2];
  }

  /** Returns undefined for a golden that is missing or damaged, and so not worth waiting for. */
  #testForStored(slot: Slot): ((screen: Screen) => boolean) | undefined {
    const stored = readStored(slot);
    if (slot.stored === undefined || !stored || stored instanceof Error) return undefined;
    const wanted = normalizeGolden(slot.stored);
    const view = this.#viewFor(slot);
    return (screen) => printGolden(fitTo(stored, view(screen))) === wanted;
  }

  #distanceFromStored(slot: Slot, screen: Screen): number {
    const stored = readStored(slot);
    return stored && !(stored instanceof Error) ? countChangedCells(stored, this.#contentFor(slot, screen)) : 0;
  }

  /** The content to compare and store. Blank rows below a component are ignored in both. */
  #contentFor(slot: Slot, screen: Screen): Content {
    const content = this.#viewFor(slot)(screen);
    if (!isOpenEnded(content)) return content;
    const stored = readStored(slot);
    const fitted = stored && !(stored instanceof Error) ? fitTo(stored, content) : content;
    const isRewritten = this.#mayWrite(slot) && !holdsGolden(slot, printGolden(fitted));
    return isRewritten ? withHeight(content, 1) : fitted;
  }

  #mayWrite(slot: Slot): boolean {
    return mayWrite(this.#call, this.#store.policy, slot);
  }

  #explainLoss({ state: { losses } }: Screen): Explanation | undefined {
    const loss = losses && lossForGolden(losses, this.#options);
    return loss ? { lines: [loss] } : undefined;
  }

  #explainNoAfter(screen: Screen, live: Live | undefined): Explanation | undefined {
    const { after } = this.#options;
    if (after === undefined || this.#showsAfter(screen)) return undefined;
    if (live?.session.framesSinceAction().some((frame) => this.#showsAfter(frame))) {
      const cause = `The screen showed ${describeCondition(after)}, which is its "after", but not once it had settled.`;
      return { lines: [cause, 'If that screen is animated, or goes by quickly, fix the time with the option clock.'] };
    }
    const hints = typeof after === 'function' ? [] : explainMissing(screen, after, live?.session);
    return { lines: [`The screen never showed ${describeCondition(after)}, which is its "after".`, ...hints] };
  }

  /** Why the screen cannot be compared or stored, whatever the golden holds. */
  #explainUnfit(slot: Slot, screen: Screen, live: Live | undefined): Explanation | undefined {
    const content = this.#contentFor(slot, screen);
    const isWritable = this.#mayWrite(slot);
    const golden = printGolden(content);
    const isStored = holdsGolden(slot, golden);
    const willWrite = isWritable && !isStored;
    const blindMasks = willWrite ? explainBlindMasks(screen, this.#options, this.#viewFor(slot)) : undefined;
    if (blindMasks) return blindMasks;
    const { whyNotStorable } = live?.session ?? screen.state;
    if (willWrite && whyNotStorable) return { lines: [whyNotStorable] };
    const secret = willWrite && explainSecretIn(golden, live?.session.options.secrets ?? screen.state.secrets ?? []);
    if (secret) return { lines: secret };

    const isPlainMismatch = !isWritable && !isStored && slot.stored !== undefined;
    if (!live || isPlainMismatch) return undefined;
    const { remedies } = this.#call;
    const tooLittle = explainTooLittle(live.subject, screen, {
      region: this.#options.region,
      remedies,
      isNew: !isStored,
    });
    const refusal = tooLittle ?? this.#choice?.refusal;
    if (refusal) return { lines: refusal };

    if (live.outcome.ended === 'met') return undefined;
    const pictures = drawPicture(content, { color: this.#call.color, marks: movingCells(live.outcome.moving) });
    return { lines: live.outcome.whyUnsettled(), pictures };
  }
}

/** Compares a screen or a terminal with its golden, and writes the golden if the store's policy allows. */
export function expectGolden(
  call: Call,
  subject: Screen | Subject,
  args: string,
  options: SnapshotOptions | undefined,
  openStore: () => GoldenStore,
): Verdict | Promise<Verdict> {
  if (call.isNot) {
    throw invalid(`${call.name} cannot be used with .not. To check that a screen differs, use .not.toMatchScreen().`);
  }
  const checked = checkOptions(options, SNAPSHOT_RULES, call.name);
  assertComparable(call, subject, checked);
  const expectation = new GoldenExpectation(call, headline(call, nounFor(subject), args), checked, openStore());
  if (subject instanceof Screen || !call.scope) return evaluate(call, subject, expectation);
  return call.scope.inOrder(async () => evaluate(call, subject, expectation));
}
