import type { Losses } from '../screen/provenance.js';
import type { Screen } from '../screen/screen.js';
import { GOALS, type Patience, type WaitRequest } from '../session/pace/goals.js';
import { explainMoving } from '../session/pace/moving-cells.js';
import type { Session } from '../session/session.js';
import { WAIT_RULES, type WaitOptions } from '../session/state/options.js';
import type { Subject } from '../session/subjects/subject.js';
import { wait } from '../session/waiting/wait.js';
import { checkOptions } from '../support/validate.js';
import type { Call, Verdict } from './call.js';
import { evaluate, type Explanation, headline, type Live, nounFor } from './evaluate.js';
import { patienceOf } from './patience.js';
import { explainReplaced } from './view.js';

/** What a matcher asks of a screen. */
export interface Check extends Partial<
  Pick<WaitRequest, 'goal' | 'erase' | 'distance' | 'view' | 'shortcut' | 'patienceMs' | 'mayEndEarly'>
> {
  /** How to name the argument of `expect()`, when it is not simply a screen or a terminal. */
  readonly subject?: string;
  /** The matcher's arguments, for the first line of a message. */
  readonly args: string;
  readonly test: (screen: Screen) => boolean;
  /** A predicate to wait for instead of `test`. `test` then judges the screen that the wait ends with. */
  readonly precondition?: (screen: Screen) => boolean;
  /** Why the last screen proves nothing, whatever `test` returns for it. */
  readonly objection?: (screen: Screen) => Explanation | undefined;
  /**
   * The exceeded limit that makes a transcript unusable for this check. By default, only a check that ends at its first
   * match tolerates lost lines.
   */
  readonly loss?: (losses: Losses) => string | undefined;
  /** The line of code to suggest when an absence check fails: it waits for the thing to disappear by itself. */
  readonly lineToWaitItOut?: string | undefined;
  /** Whether passing this check means that the test expects the way the program ended. */
  readonly statesEnding?: boolean;
  /** Says what is wrong with the last screen. */
  readonly explain: (screen: Screen, session: Session | undefined) => Explanation;
}

function adviseWaiting({ name }: Call, { subject = '…', args, lineToWaitItOut }: Check): string {
  const remedy = lineToWaitItOut
    ? `write: ${lineToWaitItOut}`
    : `check first that it comes: await expect(${subject}).${name}(${args});`;
  return `If it is meant to go by itself, ${remedy}`;
}

/** Checks a screen once, or retries on a terminal until the check passes. `.not` is applied inside the retry loop. */
export function check(
  call: Call,
  subject: Screen | Subject,
  options: WaitOptions | undefined,
  spec: Check,
): Verdict | Promise<Verdict> {
  const waiting = checkOptions(options, WAIT_RULES, call.name);
  const {
    precondition,
    erase,
    distance,
    view,
    patienceMs,
    mayEndEarly,
    goal = call.isNot ? 'absence' : 'presence',
  } = spec;
  const endsAtFirstMatch = GOALS[goal].settling === 'none';
  const holds = (screen: Screen): boolean => spec.test(screen) !== call.isNot;

  function lossIn({ state: { losses } }: Screen): string | undefined {
    if (losses && spec.loss) return spec.loss(losses);
    return endsAtFirstMatch ? undefined : losses?.text;
  }

  const shortcut = (screen: Screen): boolean => lossIn(screen) !== undefined || spec.shortcut?.(screen) === true;

  function objectionTo(screen: Screen): Explanation | undefined {
    const loss = lossIn(screen);
    if (loss) return { lines: [loss] };
    return endsAtFirstMatch ? undefined : (explainReplaced(call, screen) ?? spec.objection?.(screen));
  }

  function concludeWait(screen: Screen, { session, outcome }: Live): Explanation | undefined {
    if (outcome.ended === 'met' && (!precondition || holds(screen))) return undefined;
    const lacksOnlySettling = (precondition?.(screen) ?? true) && holds(screen);
    if (lacksOnlySettling) return { lines: outcome.whyUnsettled() };
    const explanation = spec.explain(screen, session);
    const moving = GOALS[goal].settling === 'without grace' ? explainMoving(outcome.moving) : [];
    const advice = outcome.didNotWaitItOut ? [adviseWaiting(call, spec)] : [];
    return { ...explanation, lines: [...explanation.lines, ...moving, ...advice] };
  }

  const patienceIfMeantToFail = (live: Subject): Patience | undefined =>
    call.scope?.isMeantToFail ? patienceOf(call, live, {}) : undefined;
  const test = precondition ?? holds;
  const request: WaitRequest = {
    ...waiting,
    goal,
    test,
    erase,
    distance,
    view,
    shortcut,
    mayEndEarly,
    isAssertion: true,
  };
  return evaluate(call, subject, {
    title: headline(call, spec.subject ?? nounFor(subject), spec.args),
    waitOn: (live) =>
      wait(live, { ...request, patienceMs: 'patienceMs' in spec ? patienceMs : patienceIfMeantToFail(live) }),
    conclude(screen, live) {
      const objection = objectionTo(screen);
      if (objection) return objection;
      if (!live) return holds(screen) ? undefined : spec.explain(screen, undefined);
      const explanation = concludeWait(screen, live);
      if (!explanation && spec.statesEnding && !call.isNot) live.session.noteEndingStated();
      return explanation;
    },
  });
}

/** The two lines that most failures start with. */
export function expectedAndReceived(call: Call, expected: string, received: string): string[] {
  return [`Expected: ${call.isNot ? 'not ' : ''}${expected}`, `Received: ${received}`];
}
