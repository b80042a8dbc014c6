// What a failed wait says. It has to be enough for someone with only a CI log.
import { describeSpan, lookalikeNote } from '../golden/changes.js';
import { drawPicture } from '../render/picture.js';
import { changedSpans } from '../grid/compare.js';
import { spansWhere, type Grid, type Span } from '../grid/grid.js';
import { cursorWords } from '../grid/look.js';
import { toNeedle, type Marker } from '../grid/marker.js';
import { nearest } from '../grid/nearest.js';
import { contains, rowOfLastHit } from '../grid/search.js';
import { jitterSeed } from '../backend/pty/jitter.js';
import { describeExit } from '../backend/pty/pty.js';
import type { Screen } from '../screen/screen.js';
import { now } from '../support/clock.js';
import { TtysnapError } from '../support/errors.js';
import { count, quote, visible } from '../support/text.js';
import { show } from '../support/validate.js';
import type { Condition } from '../session/options.js';
import type { Session } from '../session/session.js';
import type { Outcome } from './wait.js';

export function describeCondition(condition: Condition): string {
  return typeof condition === 'function'
    ? visible(String(condition).replace(/\s+/g, ' ').slice(0, 120))
    : show(condition);
}

/** Hints at why a marker is not on a screen. */
export function explainMissing(screen: Screen, marker: Marker, session?: Session): string[] {
  const needle = toNeedle(marker);
  const notes: string[] = [];
  const near = nearest(screen.grid.rows, needle);
  if (near)
    notes.push(
      `Nearest text: ${quote(near.text)} on row ${near.row}${typeof needle === 'string' ? lookalikeNote(needle, near.text) : ''}`,
    );
  if (!session) return notes;
  const scrollback = session.engine.scrollback();
  const row = rowOfLastHit(scrollback, needle);
  if (row !== undefined && screen.modes.alternateScreen) {
    notes.push(
      'It is in the scrollback of the normal screen, which the alternate screen hides. Read it with scrollback().',
    );
  } else if (row !== undefined) {
    const distance = count(scrollback.length - row, 'row');
    notes.push(
      `It has scrolled off, ${distance} above the screen. Use more rows, or read it with fullText() or ttysnap fetch.`,
    );
  } else if (session.engine.history.frames.some((frame) => contains(frame.screen.grid.rows, needle))) {
    notes.push('It was on an earlier frame. To catch text that goes by, use waitForFrame().');
  }
  return notes;
}

/** The cells that differ between any two of the views that follow one another. */
export function movingCells(views: readonly Grid[]): Span[] {
  const last = views.at(-1);
  if (!last) return [];
  const alike = views.filter((view) => view.cols === last.cols && view.rows.length === last.rows.length);
  return last.rows.flatMap((cells, row) => {
    const moved = Array<boolean>(last.cols).fill(false);
    for (const view of alike)
      for (const { col, width } of changedSpans(view.rows[row]!, cells, row)) moved.fill(true, col, col + width);
    return spansWhere(row, last.cols, (col) => moved[col]!);
  });
}

/** Names what keeps changing, and a mask for it. */
export function explainMoving(views: readonly Grid[]): string[] {
  const spans = movingCells(views);
  if (spans.length === 0) {
    const cursorMoves = new Set(views.map((view) => cursorWords(view.cursor))).size > 1;
    return cursorMoves
      ? ['The screen never settled: the cursor keeps changing. A snapshot can leave it out with { cursor: false }.']
      : [];
  }
  const { rows } = views.at(-1)!;
  const named = spans
    .slice(0, 6)
    .map(
      (span) =>
        `  ${describeSpan(span)} ${quote(rows[span.row]!.chars.slice(span.col, span.col + span.width).join(''), 40)}`,
    );
  const masks = spans.slice(0, 3).map(({ row, col, width }) => `{ row: ${row}, col: ${col}, rows: 1, cols: ${width} }`);
  return [
    'The screen never settled. These cells keep changing:',
    ...named,
    ...(spans.length > named.length ? [`  and ${count(spans.length - named.length, 'more place')}`] : []),
    `Mask them with a RegExp, or with mask: [${masks.join(', ')}]`,
  ];
}

/** Why a screen that is otherwise as it should be did not count as settled. */
export function explainUnsettled(session: Session, { ended, settle, allowed, moving }: Outcome): string[] {
  if (ended !== 'timeout') return [];
  if (!session.hasPainted) return ['The program has painted nothing, and an empty terminal proves nothing yet.'];
  if (settle >= allowed) {
    const times = `settle is ${settle} ms, but the wait had only ${Math.round(allowed)} ms`;
    return [`The screen had no time to settle: ${times}. Raise the timeout, or lower settle.`];
  }
  const changes = explainMoving(moving);
  if (changes.length > 0) return changes;
  if (session.inputsPending > 0) return ['The screen had no time to settle: input was still being sent.'];
  if (now() < session.engine.paintingUntil) return ['The program is in the middle of an escape sequence or an update.'];
  return [`The screen had no time to settle: it last changed less than ${settle} ms before the end.`];
}

/** The last few lines that came after the latest input and went again, such as a message that timed out. */
function goneSinceInput({ engine, serialAtInput }: Session): string[] {
  const frames = engine.frames();
  const stayed = `${frames.findLast(({ serial }) => serial <= serialAtInput)?.screen.text()}\n${engine.screen().text()}`;
  const lines = frames
    .flatMap(({ screen, serial }) => (serial > serialAtInput ? screen.lines() : []))
    .map((line) => line.trim());
  const gone = [...new Set(lines)].filter((line) => /\p{L}{3}/u.test(line) && !stayed.includes(line)).slice(-20);
  return gone.filter((line) => !gone.some((other) => other !== line && other.includes(line))).slice(-3);
}

/** The state of the program, its last inputs, and whatever else may have held it up. */
export function describeSession(session: Session): string[] {
  const { actions, engine } = session;
  // A test that catches this message has been told of the exit.
  const exit = session.exitTracker.reveal();
  const state = exit && session.endedBeforeClose ? describeExit(exit) : session.isClosed ? 'closed' : 'still running';
  const notes = [`Program: ${session.name} (${state})`];
  if (!session.hasPainted)
    notes.push(session.output === '' ? 'It has printed nothing.' : 'It has painted nothing visible.');
  if (session.program.ciVariable && !session.endedBeforeClose) {
    const name = session.program.ciVariable;
    const advice = `To hide it, pass env: { ${name}: undefined }.`;
    notes.push(`It sees the variable ${name}, with which Ink and others paint nothing until they exit. ${advice}`);
  }
  if (actions.length > 0) notes.push(`Last inputs: ${actions.join(', ')}`);
  // What came and went may be the echo of a secret.
  const gone = actions.length > 0 && !session.hidesInput ? goneSinceInput(session) : [];
  if (gone.length > 0) notes.push(`Shown since then, but gone: ${gone.map((line) => quote(line, 80)).join(', ')}`);
  if (session.program.pty.queued > 0)
    notes.push(`It is not reading: ${count(session.program.pty.queued, 'byte')} of input still wait.`);
  if (engine.replies.unanswered.size > 0) {
    notes.push(
      `Queries that got no answer: ${Array.from(engine.replies.unanswered, (query) => quote(query)).join(', ')}`,
    );
  }
  if (jitterSeed()) notes.push(`Output was cut and delayed: TTYSNAP_JITTER=${visible(jitterSeed()!)}`);
  return notes;
}

/** `Timed out after 5000 ms`, or whatever else ended the wait. */
export function describeEnd(session: Session, { ended, allowed, cutShort }: Outcome): string {
  if (ended === 'exit') return `The program ${describeExit(session.exit!)}`;
  if (ended === 'close') return 'The terminal was closed';
  return cutShort ? "Gave up just before the test's own timeout" : `Timed out after ${allowed} ms`;
}

const CODES = {
  exit: 'PROCESS_EXITED',
  close: 'TERMINAL_CLOSED',
  timeout: 'WAIT_TIMEOUT',
  met: 'WAIT_TIMEOUT',
} as const;

/** Joins the blocks of a message that have something in them. */
export function paragraphs(...blocks: readonly (string | readonly string[])[]): string {
  return blocks
    .map((block) => (typeof block === 'string' ? block : block.join('\n')))
    .filter(Boolean)
    .join('\n\n');
}

/** The error of a failed wait. `marker` is what should have appeared. */
export function waitError(
  session: Session,
  outcome: Outcome,
  what: string,
  marker?: Condition,
  notes: readonly string[] = [],
): TtysnapError {
  const { screen, moving } = outcome;
  const missing = marker === undefined || typeof marker === 'function' ? [] : explainMissing(screen, marker, session);
  const unsettled = outcome.holds ? explainUnsettled(session, outcome) : explainMoving(moving);
  session.emit({ type: 'assertion', label: `wait for ${what}`, pass: false });
  return new TtysnapError(
    CODES[outcome.ended],
    paragraphs(
      [`${describeEnd(session, outcome)} while waiting for ${what}.`, ...notes, ...missing, ...unsettled],
      drawPicture(screen.grid, { marks: movingCells(moving) }),
      describeSession(session),
    ),
  );
}
