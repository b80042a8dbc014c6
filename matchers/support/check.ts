import type { Span } from '../../src/grid/grid.js';
import { drawPicture } from '../../src/render/picture.js';
import { explainBlankFailure, explainReplacement, type Replacement } from '../../src/screen/provenance.js';
import { Screen } from '../../src/screen/screen.js';
import { WAIT_RULES, type WaitOptions } from '../../src/session/options.js';
import type { Session } from '../../src/session/session.js';
import { paragraphs } from '../../src/support/text.js';
import { checkOptions } from '../../src/support/validate.js';
import { describeSession } from '../../src/waiting/describe-session.js';
import { describeEnd, explainUnsettled } from '../../src/waiting/diagnosis.js';
import { explainMoving } from '../../src/waiting/moving-cells.js';
import type { View } from '../../src/waiting/subject.js';
import { wait, type Goal, type Outcome } from '../../src/waiting/wait.js';
import type { Call, Verdict } from './call.js';

/** What a matcher asks of a screen. */
export interface Check extends Partial<Pick<Goal, 'until' | 'mayBeBlank' | 'isPatient' | 'shortcut'>> {
  readonly view?: View;
  /** What was given to `expect()`, when it is not simply a screen or a terminal. */
  readonly subject?: string;
  /** The matcher's arguments, for the first line of a message. */
  readonly args: string;
  readonly test: (screen: Screen) => boolean;
  /** What to wait for before `test` is asked, where that is not the test itself. */
  readonly goal?: (screen: Screen) => boolean;
  /** Why the last screen proves nothing, whatever `test` says of it. */
  readonly objection?: (screen: Screen) => string[] | undefined;
  /** Says what is wrong with the last screen. */
  readonly explain: (screen: Screen, session: Session | undefined) => Explanation;
}

export interface Explanation {
  readonly lines: readonly string[];
  readonly marks?: readonly Span[];
  /** Stands in for the picture of the screen. */
  readonly pictures?: string;
}

/** The terminal that a matcher waited on, and how the wait ended. */
export interface Live {
  readonly session: Session;
  readonly outcome: Outcome;
}

/** `expect(terminal).not.toContainText("x")`. */
export function headline(call: Call, subject: string, args: string): string {
  return `expect(${subject})${call.isNot ? '.not' : ''}.${call.name}(${args})`;
}

/** The verdict on a call whose expectation, with any `.not`, has held. */
export function success(call: Call): Verdict {
  return { pass: !call.isNot, message: () => '' };
}

/** The verdict on a call whose expectation has not held, in the one shape that all failures have. */
export function failure(call: Call, title: string, screen: Screen, explanation: Explanation, live?: Live): Verdict {
  const { lines, marks, pictures } = explanation;
  const ending = live && live.outcome.ended !== 'met' ? [`${describeEnd(live.session, live.outcome)}.`] : [];
  const message = paragraphs(
    title,
    lines,
    pictures ?? drawPicture(screen.grid, { color: call.color, marks }),
    live ? [...ending, ...describeSession(live.session)] : [],
  );
  live?.session.noteAssertion(title, false);
  call.scope?.noteFailedScreen(title, screen);
  return { pass: call.isNot, message: () => message };
}

/** Why a screen that its program had already replaced cannot be compared as a whole. */
export function explainReplaced({ color }: Call, screen: Screen, replacement: Replacement): Explanation {
  const pictures = paragraphs(
    ['The screen that is gone:', drawPicture(screen.grid, { color })],
    ['What came after:', drawPicture(replacement.grid, { color })],
  );
  return { lines: explainReplacement(replacement), pictures };
}

/** Checks a screen at once, or a terminal until the check holds. Negation goes into the retry. */
export function check(
  call: Call,
  subject: Screen | Session,
  options: WaitOptions | undefined,
  spec: Check,
): Verdict | Promise<Verdict> {
  const waiting = checkOptions(options, WAIT_RULES, call.name);
  const test = (screen: Screen): boolean => spec.test(screen) !== call.isNot;
  const title = headline(call, spec.subject ?? (subject instanceof Screen ? 'screen' : 'terminal'), spec.args);
  const {
    view,
    mayBeBlank,
    isPatient,
    shortcut,
    goal = test,
    until = call.isNot ? 'lasting-match' : 'first-match',
  } = spec;
  // What holds at first sight is something that was seen. Any other check can also hold of an empty screen.
  const objectionTo = (screen: Screen): string[] | undefined =>
    until === 'first-match' ? undefined : (explainBlankFailure(screen.state, 'comparing') ?? spec.objection?.(screen));

  if (subject instanceof Screen) {
    const objection = objectionTo(subject);
    if (objection) return failure(call, title, subject, { lines: objection });
    return test(subject) ? success(call) : failure(call, title, subject, spec.explain(subject, undefined));
  }

  return wait(subject, { ...waiting, until, test: goal, mayBeBlank, isPatient, shortcut }, view).then((outcome) => {
    const { value: screen, ended } = outcome;
    const objection = objectionTo(screen);
    if (objection) return failure(call, title, screen, { lines: objection }, { session: subject, outcome });
    if (ended === 'met' && (goal === test || test(screen))) {
      subject.noteAssertion(title, true);
      return success(call);
    }
    const holds = goal(screen) && test(screen);
    const moving = until === 'settled-match' && !holds ? explainMoving(outcome.moving) : [];
    const explanation = holds ? { lines: explainUnsettled(subject, outcome) } : spec.explain(screen, subject);
    return failure(
      call,
      title,
      screen,
      { ...explanation, lines: [...explanation.lines, ...moving] },
      { session: subject, outcome },
    );
  });
}

/** The two lines that most failures start with. */
export function expectedAndReceived(call: Call, expected: string, received: string): string[] {
  return [`Expected: ${call.isNot ? 'not ' : ''}${expected}`, `Received: ${received}`];
}
