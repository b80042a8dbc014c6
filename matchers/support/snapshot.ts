// What the three snapshot matchers share. Each peeks at its golden, retries with our own comparison, and then
// commits exactly once, so that the runner's counts and `-u` behave as they do for its own snapshots.
import { normalizeGolden, parseGolden, type GoldenError } from '../../src/golden/parse.js';
import { printGolden } from '../../src/golden/print.js';
import type { Grid } from '../../src/grid/grid.js';
import { NO_MASK } from '../../src/grid/mask.js';
import { drawPicture } from '../../src/render/picture.js';
import { explainBlankFailure } from '../../src/screen/provenance.js';
import { Screen } from '../../src/screen/screen.js';
import { assertCondition, type Condition } from '../../src/session/options.js';
import { checkOptions, invalid, type Rules } from '../../src/support/validate.js';
import { toTest } from '../../src/waiting/condition.js';
import { describeCondition, explainMissing, explainUnsettled } from '../../src/waiting/diagnosis.js';
import { explainMoving, movingCells } from '../../src/waiting/moving-cells.js';
import { wait } from '../../src/waiting/wait.js';
import type { Call, Goldens, Verdict } from './call.js';
import { explainReplaced, failure, headline, success, type Explanation, type Live } from './check.js';
import { commit, holdsGolden, mayWrite, modeOf, reject, type Slot } from './slot.js';
import { screenOrSessionOf } from './subject.js';
import { COMPARE_RULES, explainBlindMasks, explainDifference, viewOf, type CompareOptions } from './view.js';

/** What goes into a golden, and when it is taken. */
export interface SnapshotOptions extends CompareOptions {
  /** Take the screen only once this is on it. Without it, a golden is written from the first screen that settles. */
  readonly after?: Condition;
}

const SNAPSHOT_RULES: Rules<SnapshotOptions> = { ...COMPARE_RULES, after: assertCondition };

function readStored(slot: Slot): Grid | GoldenError | undefined {
  try {
    return slot.stored === undefined ? undefined : parseGolden(slot.stored);
  } catch (error) {
    return error as GoldenError;
  }
}

function explainRejection(call: Call, slot: Slot, actual: Grid): Explanation {
  const expected = readStored(slot);
  const update = slot.advice ?? 'If the new screen is right, update the golden with -u.';
  if (expected && !(expected instanceof Error)) {
    const { lines, pictures } = explainDifference(call, expected, actual);
    const what = lines.length > 0 ? lines : ['it shows the same screen, but is not written as ttysnap writes it'];
    return {
      lines: [`${slot.name} does not match:`, ...what.map((line) => `  ${line}`)],
      pictures: `${pictures}\n\n${update}`,
    };
  }
  const lines = expected
    ? [`${slot.name} is damaged at its line ${expected.line}: ${expected.reason}.`, update]
    : [
        `${slot.name} does not exist, and none is written in CI.`,
        'Run the test on your own machine, or with -u, and commit the golden.',
      ];
  call.scope?.noteMismatch(undefined, printGolden(actual));
  return { lines, pictures: drawPicture(actual, { color: call.color }) };
}

export function snapshot(
  call: Call,
  received: unknown,
  args: string,
  options: SnapshotOptions | undefined,
  open: (goldens: Goldens) => Slot,
): Verdict | Promise<Verdict> {
  if (call.isNot)
    throw invalid(`${call.name} cannot be used with .not. To check that a screen differs, use .not.toMatchScreen().`);
  const subject = screenOrSessionOf(call, received);
  const { after, timeout, settle, ...parts } = checkOptions(options, SNAPSHOT_RULES, call.name);
  const goldens = call.goldens();
  const view = viewOf(parts);
  const isReady = after === undefined ? (): boolean => true : toTest(after);
  const title = headline(call, subject instanceof Screen ? 'screen' : 'terminal', args);

  /** Why the screen cannot be compared or stored at all, if there is a reason. */
  const objectionTo = (slot: Slot, screen: Screen, live: Live | undefined): Explanation | undefined => {
    const grid = view(screen);
    if (screen.state.replacement) return explainReplaced(call, screen, screen.state.replacement);
    if (after !== undefined && !isReady(screen)) {
      const hints = typeof after === 'function' ? [] : explainMissing(screen, after, live?.session);
      return { lines: [`The screen never showed ${describeCondition(after)}, which is its "after".`, ...hints] };
    }
    const isWritable = mayWrite(modeOf(call, goldens, slot), slot);
    const differs = slot.stored !== undefined && !holdsGolden(slot, printGolden(grid));
    const willWrite = isWritable && (differs || slot.stored === undefined);
    const blankFailure = explainBlankFailure({ ...screen.state, grid }, willWrite ? 'storing' : 'comparing');
    if (blankFailure) return { lines: blankFailure };
    const blindMasks = willWrite && explainBlindMasks(screen, parts, view);
    if (blindMasks) return { lines: blindMasks };
    if (live && live.outcome.ended !== 'met' && (isWritable || !differs)) {
      const pictures = drawPicture(grid, { color: call.color, marks: movingCells(live.outcome.moving) });
      return { lines: explainUnsettled(live.session, live.outcome), pictures };
    }
    return undefined;
  };

  const conclude = (screen: Screen, live?: Live): Verdict => {
    const slot = open(goldens);
    const objection = objectionTo(slot, screen, live);
    if (objection) {
      reject(call, goldens, slot);
      return failure(call, title, screen, objection, live);
    }
    const grid = view(screen);
    if (commit(call, goldens, slot, new Screen({ ...screen.state, grid, masker: NO_MASK }))) {
      live?.session.noteAssertion(title, true);
      return success(call);
    }
    const explanation = explainRejection(call, slot, grid);
    const lines = [...explanation.lines, ...explainMoving(live?.outcome.moving ?? [])];
    return failure(call, title, screen, { ...explanation, lines }, live);
  };
  if (subject instanceof Screen) return conclude(subject);

  const retry = async (): Promise<Verdict> => {
    const slot = open(goldens);
    const isWriting = mayWrite(modeOf(call, goldens, slot), slot);
    const isWorthWaitingFor = !isWriting && slot.stored !== undefined && !(readStored(slot) instanceof Error);
    const wanted = isWorthWaitingFor ? normalizeGolden(slot.stored) : undefined;
    const test = (screen: Screen): boolean =>
      isReady(screen) && (wanted === undefined || printGolden(view(screen)) === wanted);
    const outcome = await wait(subject, { timeout, settle, test, until: 'settled-match', isPatient: isWriting }, view);
    // The slot is opened again, since a concurrent test may have written to it meanwhile.
    return conclude(outcome.value, { session: subject, outcome });
  };
  return call.scope ? call.scope.inOrder(retry) : retry();
}
