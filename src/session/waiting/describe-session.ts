// The end of every failure message: the program's state, and what may have held it up.
import { type Content, layOut } from '../../screen/cells/content.js';
import { drawPicture } from '../../screen/render/picture.js';
import { type ErrorCode, TtysnapError } from '../../support/errors.js';
import { describeExit } from '../../support/exit-status.js';
import { count, paragraphs, quote } from '../../support/text.js';
import type { SessionReader } from '../session.js';
import { redactorOf, withoutArguments } from '../state/secrets.js';
import { describeLastLines } from './last-lines.js';

/** The last few lines that appeared after the latest input and then disappeared, such as a message that timed out. */
function goneSinceInput({ engine, input }: SessionReader): string[] {
  const frames = engine.frames();
  const frameBefore = frames.findLast(({ serial }) => serial <= input.frameBeforeAction);
  const lastingText = `${frameBefore?.screen.text()}\n${engine.screen().text()}`;
  const laterFrames = frames.filter(({ serial }) => serial > input.frameBeforeAction);
  const lines = new Set(laterFrames.flatMap(({ screen }) => screen.lines()).map((line) => line.trim()));
  const gone = [...lines].filter((line) => /\p{L}{3}/u.test(line) && !lastingText.includes(line)).slice(-20);
  const isPartOfAnother = (line: string): boolean => gone.some((other) => other !== line && other.includes(line));
  return gone.filter((line) => !isPartOfAnother(line)).slice(-3);
}

export function describeState({ exitBeforeClose, isClosed, process }: SessionReader): string {
  if (exitBeforeClose) return describeExit(exitBeforeClose);
  if (isClosed) return 'closed';
  return process?.isStopped ? 'stopped by a signal' : 'still running';
}

function describeActions({ input: { recentActions, actionCount }, secrets }: SessionReader): string[] {
  const { actions } = secrets.read();
  const first = actionCount - recentActions.length + 1;
  return recentActions.map((label, index) => (actions.has(first + index) ? withoutArguments(label) : label));
}

/** `shown` is the content that the message already pictures. `hasLastLines: false` omits the last output. */
export function describeSession(
  session: SessionReader,
  shown: Content = session.engine.screen().grid,
  { hasLastLines = true } = {},
): string[] {
  const { io, engine, pace } = session;
  const { recentActions } = session.input;
  const notes = [`Program: ${session.name} (${describeState(session)})`];
  if (!session.hasShownAnything) {
    notes.push(session.output === '' ? 'It has printed nothing.' : 'It has painted nothing visible.');
  }
  const hasStyles = engine.screen().grid.rows.some((row) => row.styles.some((style) => style.words !== ''));
  notes.push(
    ...session.backend.notes({ hasExited: session.exitBeforeClose !== undefined, hasStyles }),
    ...pace.time.describe(),
  );
  if (recentActions.length > 0) notes.push(`Last inputs: ${describeActions(session).join(', ')}`);
  // Lines that appeared and disappeared may be the echo of a secret.
  const gone = hasLastLines && recentActions.length > 0 && !session.hidesInput ? goneSinceInput(session) : [];
  if (gone.length > 0) notes.push(`Shown since then, but gone: ${gone.map((line) => quote(line, 80)).join(', ')}`);
  if (io.queuedBytes > 0) {
    notes.push(`It is not reading: ${count(io.queuedBytes, 'byte')} of input still wait.`);
  }
  const unanswered = Array.from(engine.replies.unanswered, (query) => quote(query));
  if (unanswered.length > 0) notes.push(`Queries that got no answer: ${unanswered.join(', ')}`);
  return hasLastLines ? [...notes, ...describeLastLines(session, layOut(shown))] : notes;
}

/** An error about a terminal, without its secrets. */
export function sessionError(session: SessionReader, code: ErrorCode, message: string): TtysnapError {
  return new TtysnapError(code, redactorOf([session]).text(message));
}

/** An error that gives its cause, the present screen and the state of the program. */
export function errorWithScreen(
  session: SessionReader,
  code: ErrorCode,
  cause: string | readonly string[],
): TtysnapError {
  const picture = drawPicture(session.engine.screen().grid);
  return sessionError(session, code, paragraphs(cause, picture, describeSession(session)));
}
