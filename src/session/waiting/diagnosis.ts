// The message of a failed wait. It has to be enough for someone with only a CI log.
import { lookalikeNote } from '../../screen/diff/wording.js';
import { printStyledLine } from '../../screen/golden/styled-line.js';
import { drawPicture } from '../../screen/render/picture.js';
import type { Screen } from '../../screen/screen.js';
import { type Marker, type Needle, toNeedle } from '../../screen/search/marker.js';
import { nearest } from '../../screen/search/nearest.js';
import { contains, eachHit, rowOfLastHit } from '../../screen/search/search.js';
import { wrappedNeedle } from '../../screen/search/wrapped-text.js';
import { itemAt } from '../../support/collections.js';
import type { TtysnapError } from '../../support/errors.js';
import { describeExit } from '../../support/exit-status.js';
import { count, paragraphs, quote, visible } from '../../support/text.js';
import { show } from '../../support/validate.js';
import type { Outcome } from '../pace/goals.js';
import { explainMoving, movingCells } from '../pace/moving-cells.js';
import type { Session } from '../session.js';
import type { Condition } from '../state/options.js';
import { describeSession, sessionError } from './describe-session.js';
import { lastLinesOf } from './last-lines.js';

export function describeCondition(condition: Condition): string {
  return typeof condition === 'function'
    ? visible(
        String(condition)
          .replace(/\s*\n\s*/g, ' ')
          .slice(0, 120),
      )
    : show(condition);
}

/** Names the pipes that hold a marker which is missing elsewhere. */
function explainOtherStreams({ content }: Screen, needle: Needle, session: Session): string[] {
  const streams = [...session.pipes.keys()].filter((stream) => contains(lastLinesOf(session, stream), needle));
  const notes = streams.map((stream) => `The program wrote it to its piped ${stream}, which term.${stream} has.`);
  const { grid: shown, modes } = session.engine.screen();
  const isOnlyPainted = content.kind === 'transcript' && modes.alternateScreen && contains(shown.rows, needle);
  return isOnlyPainted ? [...notes, 'It is on the alternate screen, which is no part of a transcript.'] : notes;
}

/** Hints at why a marker is not on a screen. */
export function explainMissing(screen: Screen, marker: Marker, session?: Session): string[] {
  const needle = toNeedle(marker);
  const unstyled = needle.styleTest && eachHit(screen.grid.rows, { text: needle.text }).next().value;
  if (unstyled) {
    const [{ row }] = unstyled.spans;
    const line = printStyledLine(itemAt(screen.grid.rows, row), 'last text');
    return [`Its text is on row ${row}, but not with the styles of its colour codes: ${quote(line)}`];
  }
  const notes: string[] = [];
  const near = nearest(screen.grid.rows, needle.text);
  if (near) {
    const lookalike = typeof needle.text === 'string' ? lookalikeNote(needle.text, near.text) : '';
    notes.push(`Nearest text: ${quote(near.text)} on row ${near.row}${lookalike}`);
  }
  if (typeof marker === 'string' && contains(screen.grid.rows, wrappedNeedle(marker))) {
    notes.push('The program has wrapped it over several lines. To find it so, pass { wrapped: true }.');
  }
  if (!session) return notes;
  notes.push(...explainOtherStreams(screen, needle, session));
  if (screen.content.kind === 'transcript') return [...notes, ...[screen.state.losses?.text ?? []].flat()];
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
    // A test that moves the clock asks what shows at that time, so an earlier frame would not serve it.
    const advice = session.input.hasSetClock
      ? 'It has gone by this time.'
      : 'To catch text that goes by, use waitForFrame().';
    notes.push(`It was on an earlier frame. ${advice}`);
  }
  return notes;
}

/** `Timed out after 5000 ms`, or whatever else ended the wait. */
export function describeEnd(session: Session, { ended, allowedMs, wasCutShort }: Outcome): string {
  if (ended === 'exit' && session.exit) return `The program ${describeExit(session.exit)}`;
  if (ended === 'exit' || ended === 'close') return 'The terminal was closed';
  if (ended === 'refuted') return 'The program has had its time to answer';
  if (ended === 'asleep') return 'Gave up early (failFast): the program sleeps, with no timer due before the timeout';
  if (wasCutShort) return "Gave up just before the test's own timeout";
  return `Timed out after ${allowedMs} ms${session.pace.time.standsStill ? ' of real time' : ''}`;
}

const CODES = {
  exit: 'PROCESS_EXITED',
  close: 'TERMINAL_CLOSED',
  timeout: 'WAIT_TIMEOUT',
  asleep: 'WAIT_TIMEOUT',
  refuted: 'WAIT_TIMEOUT',
  met: 'WAIT_TIMEOUT',
} as const;

/** The error of a failed wait. `marker` is what should have appeared. */
export function waitError(
  session: Session,
  outcome: Outcome,
  what: string,
  marker?: Condition,
  notes: readonly string[] = [],
): TtysnapError {
  const { value: screen, moving } = outcome;
  const isMissing = marker !== undefined && typeof marker !== 'function' && !outcome.holds;
  const missing = isMissing ? explainMissing(screen, marker, session) : [];
  const unsettled = outcome.holds ? outcome.whyUnsettled() : explainMoving(moving);
  session.noteAssertion(`wait for ${what}`, false);
  return sessionError(
    session,
    CODES[outcome.ended],
    paragraphs(
      [`${describeEnd(session, outcome)} while waiting for ${what}.`, ...notes, ...missing, ...unsettled],
      drawPicture(screen.readable, { marks: movingCells(moving) }),
      describeSession(session, screen.readable),
    ),
  );
}
