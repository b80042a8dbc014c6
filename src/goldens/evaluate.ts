// The code path that all assertions share: wait, judge the screen, and explain a failure.
import type { Span } from '../screen/cells/grid.js';
import { drawPicture } from '../screen/render/picture.js';
import { Screen } from '../screen/screen.js';
import type { Outcome } from '../session/pace/goals.js';
import type { Session } from '../session/session.js';
import type { Subject } from '../session/subjects/subject.js';
import { describeCrash } from '../session/verdict/verdict.js';
import { describeSession } from '../session/waiting/describe-session.js';
import { describeEnd } from '../session/waiting/diagnosis.js';
import { paragraphs } from '../support/text.js';
import type { Call, Mismatch, Verdict } from './call.js';
import { sidesOf } from './mismatch.js';

/** What is wrong with a screen. */
export interface Explanation {
  readonly lines: readonly string[];
  readonly marks?: readonly Span[] | undefined;
  /** Whether the lines tell how the program has ended. */
  readonly isAboutEnding?: boolean | undefined;
  /** Replaces the picture of the screen. */
  readonly pictures?: string | undefined;
  /** The goldens for a report. By default, the report shows only the actual screen. */
  readonly goldens?: Omit<Mismatch, 'label'> | undefined;
}

/** The terminal that an assertion waited on, and how the wait ended. */
export interface Live {
  readonly session: Session;
  readonly subject: Subject;
  readonly outcome: Outcome;
}

/** Something that is asserted of a screen or a terminal. */
export interface Expectation {
  /** The first line of a failure, and the label in a trace. */
  readonly title: string;
  /** Waits on a terminal for the screen to judge. */
  waitOn(subject: Subject): Promise<Outcome>;
  /** Judges the last screen, once. Returns undefined if the expectation is met. */
  conclude(screen: Screen, live: Live | undefined): Explanation | undefined;
}

export const ALL_OUTPUT =
  'A check of runCommand sees all that it printed. For the last screen alone, write: expect(run.screen())';

/** `expect(terminal).not.toContainText("x")`. */
export function headline(call: Call, subject: string, args: string): string {
  return call.title ?? `expect(${subject})${call.isNot ? '.not' : ''}.${call.name}(${args})`;
}

/** Whether the screen differs and has stopped changing, so that more time would not have helped. */
function isPlainMismatch({ goldens }: Explanation, { session, outcome }: Live): boolean {
  if (goldens?.expected === undefined) return false;
  const hasStoodStill = outcome.moving.length === 0 && session.hasShownAnything && !session.backend.awaited;
  return outcome.ended === 'asleep' || (outcome.ended === 'timeout' && hasStoodStill);
}

/** Builds the message, in the format that all failures share. */
function failureMessage(call: Call, title: string, screen: Screen, explanation: Explanation, live?: Live): string {
  const { lines, marks, pictures = drawPicture(screen.readable, { color: call.color, marks }) } = explanation;
  if (!live) return paragraphs(title, lines, pictures);
  const ending =
    live.outcome.ended === 'met' || isPlainMismatch(explanation, live)
      ? []
      : [`${describeEnd(live.session, live.outcome)}.`];
  // A crash explains all else that is wrong, so it comes first.
  const crash = explanation.isAboutEnding ? [] : describeCrash(live.session);
  return paragraphs(title, crash, lines, pictures, [
    ...(live.subject.name === 'output' ? [ALL_OUTPUT] : []),
    ...ending,
    ...describeSession(live.session, explanation.goldens ? screen.content : screen.readable),
  ]);
}

function verdictOn(call: Call, expectation: Expectation, screen: Screen, live?: Live): Verdict {
  const { title } = expectation;
  const explanation = expectation.conclude(screen, live);
  live?.session.noteAssertion(title, explanation === undefined);
  // The runner inverts `pass` for `.not`, but the expectation has already applied the negation.
  if (!explanation) return { pass: !call.isNot, message: () => '' };
  const fullMessage = failureMessage(call, title, screen, explanation, live);
  const redactor = screen.state.redactor?.();
  const message = redactor?.text(fullMessage) ?? fullMessage;
  const goldens = explanation.goldens ?? sidesOf(undefined, screen.masked);
  call.scope?.noteFailure({ label: title, ...goldens, message, theme: screen.state.theme });
  return { pass: call.isNot, message: () => message };
}

/** Judges a screen at once, or a terminal once the wait for the goal has ended. */
export function evaluate(call: Call, subject: Screen | Subject, expectation: Expectation): Verdict | Promise<Verdict> {
  if (subject instanceof Screen) return verdictOn(call, expectation, subject);
  const waiting = expectation.waitOn(subject);
  return waiting.then((outcome) =>
    verdictOn(call, expectation, outcome.value, { session: subject.session, subject, outcome }),
  );
}

/** How the first line of a failure names what was given to `expect()`. */
export const nounFor = (subject: Screen | Subject): string => (subject instanceof Screen ? 'screen' : subject.name);

export const isTranscriptSubject = (subject: Screen | Subject): boolean =>
  subject instanceof Screen ? subject.content.kind === 'transcript' : subject.name !== 'terminal';
