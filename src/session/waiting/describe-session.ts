// The end of every failure's message: how the program stood, and what may have held it up.
import { inspect } from 'node:util';
import { describeExit } from '../../program/exit-status.js';
import type { Grid } from '../../screen/grid/grid.js';
import { drawPicture } from '../../screen/render/picture.js';
import { redactorOf, withoutArguments } from '../secrets.js';
import type { Session } from '../session.js';
import { type ErrorCode, TtysnapError } from '../../support/errors.js';
import { count, paragraphs, quote, visible } from '../../support/text.js';
import { describeLastLines } from './last-lines.js';

/** The last few lines that came after the latest input and went again, such as a message that timed out. */
function goneSinceInput({ engine, input }: Session): string[] {
  const frames = engine.frames();
  const frameBefore = frames.findLast(({ serial }) => serial <= input.frameBeforeAction);
  const lastingText = `${frameBefore?.screen.text()}\n${engine.screen().text()}`;
  const laterFrames = frames.filter(({ serial }) => serial > input.frameBeforeAction);
  const lines = new Set(laterFrames.flatMap(({ screen }) => screen.lines()).map((line) => line.trim()));
  const gone = [...lines].filter((line) => /\p{L}{3}/u.test(line) && !lastingText.includes(line)).slice(-20);
  const isPartOfAnother = (line: string): boolean => gone.some((other) => other !== line && other.includes(line));
  return gone.filter((line) => !isPartOfAnother(line)).slice(-3);
}

function describeState({ exitBeforeClose, isClosed }: Session): string {
  if (exitBeforeClose) return describeExit(exitBeforeClose);
  return isClosed ? 'closed' : 'still running';
}

function describeComponent({ backend: { fault, environmentProblem }, engine }: Session): string[] {
  const hasStyles = engine.screen().grid.rows.some((row) => row.styles.some((style) => style.words !== ''));
  const notes = environmentProblem && !hasStyles ? [environmentProblem] : [];
  if (!fault) return notes;
  const how = fault.kind === 'thrown' ? 'It threw' : 'Its promise was rejected with';
  return [...notes, `${how}: ${inspect(fault.error)}`];
}

function describeClock({ backend: { programClock }, isOver, input }: Session): string[] {
  if (!programClock) return [];
  const { startTime, elapsedMs, standing } = programClock;
  const time = `Virtual time: ${new Date(startTime + elapsedMs).toISOString()}, ${elapsedMs} ms after the start`;
  if (isOver) return [time];
  if (standing.state !== 'resting') return [time, `The clock waits, since the program ${standing.reason}.`];
  if (!input.hasSetClock || standing.nextTimerMs === Infinity) return [time];
  const remedy = `To reach the next timer, add: await term.clock.advance(${standing.nextTimerMs - elapsedMs});`;
  return [time, `After clock.advance, a matcher looks no further ahead than settle. ${remedy}`];
}

function describeActions({ input: { recentActions, actionCount }, secrets }: Session): string[] {
  const { actions } = secrets.read();
  const first = actionCount - recentActions.length + 1;
  return recentActions.map((label, index) => (actions.has(first + index) ? withoutArguments(label) : label));
}

/** `shown` is what the message has a picture of. */
export function describeSession(session: Session, shown: Grid = session.engine.screen().grid): string[] {
  const { backend, engine } = session;
  const { recentActions } = session.input;
  const notes = [`Program: ${session.name} (${describeState(session)})`];
  if (!session.hasShownAnything) {
    notes.push(session.output === '' ? 'It has printed nothing.' : 'It has painted nothing visible.');
  }
  if (backend.ciVariable && !session.exitBeforeClose) {
    const name = backend.ciVariable;
    const advice = `To hide it, pass env: { ${name}: undefined }.`;
    notes.push(`It sees the variable ${name}, with which Ink and others paint nothing until they exit. ${advice}`);
  }
  notes.push(...describeComponent(session), ...describeClock(session));
  if (recentActions.length > 0) notes.push(`Last inputs: ${describeActions(session).join(', ')}`);
  // What came and went may be the echo of a secret.
  const gone = recentActions.length > 0 && !session.hidesInput ? goneSinceInput(session) : [];
  if (gone.length > 0) notes.push(`Shown since then, but gone: ${gone.map((line) => quote(line, 80)).join(', ')}`);
  if (backend.queuedBytes > 0) {
    notes.push(`It is not reading: ${count(backend.queuedBytes, 'byte')} of input still wait.`);
  }
  const unanswered = Array.from(engine.replies.unanswered, (query) => quote(query));
  if (unanswered.length > 0) notes.push(`Queries that got no answer: ${unanswered.join(', ')}`);
  if (backend.jitterSeed) notes.push(`Output was cut and delayed: TTYSNAP_JITTER=${visible(backend.jitterSeed)}`);
  return [...notes, ...describeLastLines(session, shown)];
}

/** An error about a terminal, without its secrets. */
export function sessionError(session: Session, code: ErrorCode, message: string): TtysnapError {
  return new TtysnapError(code, redactorOf([session]).text(message));
}

/** An error that gives its cause, the present screen and the state of the program. */
export function errorWithScreen(session: Session, code: ErrorCode, cause: string | readonly string[]): TtysnapError {
  const picture = drawPicture(session.engine.screen().grid);
  return sessionError(session, code, paragraphs(cause, picture, describeSession(session)));
}
