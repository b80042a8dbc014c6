import { joinLines, type Row } from '../grid/grid.js';
import { lineHas, type Needle } from '../grid/marker.js';
import { unwrappedLines } from '../grid/search.js';
import type { Screen } from '../screen/screen.js';
import { TtysnapError } from '../support/errors.js';
import type { Session } from '../session/session.js';

const MOST_TEXT = 20_000_000;

/** Text without the blanks, line breaks and borders that an input box or a transcript puts into it. */
export function squeeze(text: string): string {
  return text.normalize('NFC').replace(/[\s\u2500-\u259f]/g, '');
}

/** The last characters of a prompt, which a box shows even when the start has scrolled out of it. */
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

/** The scrollback and the screen, and how many rows had been let go before them. */
interface Transcript {
  readonly rows: readonly Row[];
  readonly dropped: number;
}

export function transcriptOf({ engine }: Session): Transcript {
  return { rows: engine.screenWithScrollback().grid.rows, dropped: engine.dropped };
}

/** One prompt and all that the agent shows for it. */
export class Turn {
  readonly prompt: string;
  /** Whether the agent has shown that it took the prompt. Until then, a still screen is not the end of the turn. */
  hasStarted: boolean = false;
  readonly #session: Session;
  readonly #stopWatching: () => void;
  /** The transcript as it was before the prompt was typed. */
  readonly #before: Transcript;
  /** Every distinct line of every frame, in the order of first sight. */
  readonly #shown: string[] = [];
  readonly #known = new Set<string>();
  #size: number = 0;

  /** Make it just before Enter is sent. */
  constructor(session: Session, prompt: string, before: Transcript, showsStart: (screen: Screen) => boolean) {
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

  /** Gives a function that finds the first line of the turn with the needle, and looks at each line once. */
  finder(needle: Needle): () => string | undefined {
    let next = 0;
    return () => {
      while (next < this.#shown.length && !lineHas(this.#shown[next]!, needle)) next++;
      if (next < this.#shown.length || this.#size <= MOST_TEXT) return this.#shown[next];
      throw new TtysnapError(
        'OUT_OF_RANGE',
        `The turn showed more than ${MOST_TEXT} characters, which is more than is kept.`,
      );
    };
  }

  /** The part of the transcript that follows the echo of the prompt. */
  text(): string {
    const before = this.#before;
    const now = transcriptOf(this.#session);
    const textsOf = (rows: readonly Row[]): string[] => rows.map((row) => row.text);
    const earlier = textsOf(before.rows.slice(now.dropped - before.dropped));
    const lines = textsOf(now.rows);
    const echoOf = (wanted: string): number[] => {
      // Earlier turns may hold the same words, on rows that have moved since. Each of those accounts for one sighting.
      const old = linesEndingWith(earlier, wanted).map((row) => earlier[row]);
      const sightings = linesEndingWith(lines, wanted);
      const fresh = sightings.filter((row) => !old.includes(lines[row]) || !old.splice(old.indexOf(lines[row]), 1));
      return [...fresh, ...sightings.slice(-1).filter((row) => lines[row] !== earlier[row])];
    };
    const unchanged = lines.findIndex((line, row) => line !== earlier[row]);
    const [echo = (unchanged < 0 ? lines.length : unchanged) - 1] = [
      ...echoOf(squeeze(this.prompt)),
      ...echoOf(tailOf(this.prompt)),
    ];
    return joinLines(unwrappedLines(now.rows.slice(echo + 1)));
  }

  #note(rows: readonly Row[]): void {
    for (const line of unwrappedLines(rows)) {
      if (this.#known.has(line) || this.#size > MOST_TEXT) continue;
      this.#known.add(line);
      this.#shown.push(line.normalize('NFC'));
      this.#size += line.length + 32;
    }
  }
}
