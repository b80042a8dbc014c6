import type { PastOutput } from '../../emulator/past-output.js';
import type { Row } from '../../screen/cells/grid.js';
import type { Screen } from '../../screen/screen.js';
import { lineHas, type TextNeedle } from '../../screen/search/marker.js';
import { unwrappedLines } from '../../screen/search/search.js';
import type { SessionReader } from '../../session/session.js';
import { itemAt } from '../../support/collections.js';
import { TtysnapError } from '../../support/errors.js';

const MOST_CHARACTERS = 20_000_000;

/** Text without the blanks, line breaks and borders that an input box or a transcript puts into it. */
export function squeeze(text: string): string {
  return text.normalize('NFC').replace(/[\s\u2500-\u259f]/g, '');
}

/** The last characters of a prompt, which the input box shows even when the start has scrolled out of view. */
export function tailOf(prompt: string): string {
  return squeeze(prompt).slice(-40);
}

/** The index of the line on which each occurrence of `wanted` ends, however it was wrapped. */
export function linesEndingWith(lines: readonly string[], wanted: string): number[] {
  const found: number[] = [];
  let recent = '';
  for (const [index, line] of lines.entries()) {
    const text = recent + squeeze(line);
    if (text.includes(wanted)) found.push(index);
    recent = wanted.length > 1 ? text.slice(1 - wanted.length) : '';
  }
  return found;
}

/** The row on which a new occurrence of `wanted` ends. */
function findEcho(wanted: string, earlierLines: readonly string[], lines: readonly string[]): number | undefined {
  // Earlier turns may hold the same words, on rows that have moved since. Skip one occurrence for each such row.
  const oldEchoes = linesEndingWith(earlierLines, wanted).map((row) => earlierLines[row]);
  const rows = linesEndingWith(lines, wanted);
  for (const row of rows) {
    const oldIndex = oldEchoes.indexOf(lines[row]);
    if (oldIndex < 0) return row;
    oldEchoes.splice(oldIndex, 1);
  }
  const lastRow = rows.at(-1);
  return lastRow !== undefined && lines[lastRow] !== earlierLines[lastRow] ? lastRow : undefined;
}

/** One prompt and everything that the agent shows in response. */
export class Turn {
  readonly prompt: string;
  /** Whether the agent has shown that it accepted the prompt. Until then, a still screen does not end the turn. */
  hasStarted: boolean = false;
  readonly #session: SessionReader;
  readonly #stopWatching: () => void;
  /** The transcript as it was before the prompt was typed. */
  readonly #before: PastOutput;
  /** Every distinct line of every frame, in order of first appearance. */
  readonly #shown: string[] = [];
  readonly #known = new Set<string>();
  #size: number = 0;

  /** Create the turn just before Enter is sent. */
  constructor(session: SessionReader, prompt: string, before: PastOutput, showsStart: (screen: Screen) => boolean) {
    this.#session = session;
    this.prompt = prompt;
    this.#before = before;
    this.#note(session.engine.screen().grid.rows);
    this.#stopWatching = session.engine.history.watch((screen) => {
      this.hasStarted ||= showsStart(screen);
      this.#note(screen.grid.rows);
    });
  }

  end(): void {
    this.#stopWatching();
  }

  /** Returns a function that finds the turn's first line with the needle. Repeated calls skip the lines ruled out. */
  finder(needle: TextNeedle): () => string | undefined {
    let next = 0;
    return () => {
      while (next < this.#shown.length && !lineHas(itemAt(this.#shown, next), needle)) next++;
      if (next < this.#shown.length || this.#size <= MOST_CHARACTERS) return this.#shown[next];
      throw new TtysnapError(
        'OUT_OF_RANGE',
        `The turn showed more than ${MOST_CHARACTERS} characters, which is more than is kept.`,
      );
    };
  }

  /** The part of the transcript that follows the echo of the prompt. */
  text(): string {
    const output = this.#session.engine.pastOutput();
    const lines = output.rows.map((row) => row.text);
    const newlyDropped = output.droppedRows - this.#before.droppedRows;
    const earlierLines = this.#before.rows.slice(newlyDropped).map((row) => row.text);
    const firstChange = lines.findIndex((line, row) => line !== earlierLines[row]);
    const lastUnchanged = (firstChange < 0 ? lines.length : firstChange) - 1;
    const echoRow =
      findEcho(squeeze(this.prompt), earlierLines, lines) ??
      findEcho(tailOf(this.prompt), earlierLines, lines) ??
      lastUnchanged;
    return output.text(echoRow + 1);
  }

  #note(rows: readonly Row[]): void {
    for (const line of unwrappedLines(rows)) {
      if (this.#known.has(line) || this.#size > MOST_CHARACTERS) continue;
      this.#known.add(line);
      this.#shown.push(line.normalize('NFC'));
      this.#size += line.length + 32;
    }
  }
}
