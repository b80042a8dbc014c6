import { joinLines, type Row } from '../grid/grid.js';
import type { Needle } from '../grid/marker.js';
import { unwrappedLines } from '../grid/search.js';
import type { Screen } from '../screen/screen.js';
import { TtysnapError } from '../support/errors.js';
import type { Session } from '../terminal/session.js';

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
  readonly #watcher: (screen: Screen) => void;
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
    this.#watcher = (screen) => {
      this.hasStarted ||= showsStart(screen);
      this.#note(screen.grid.rows);
    };
    this.#note(session.engine.screen().grid.rows);
    session.engine.history.watchers.add(this.#watcher);
  }

  end(): void {
    this.#session.engine.history.watchers.delete(this.#watcher);
  }

  /** Gives a function that finds the first line of the turn with the needle, and looks at each line once. */
  finder(needle: Needle): () => string | undefined {
    let next = 0;
    const has = (line: string): boolean =>
      typeof needle === 'string' ? `${line} `.includes(needle) : line.search(needle) >= 0;
    return () => {
      while (next < this.#shown.length && !has(this.#shown[next]!)) next++;
      if (next < this.#shown.length || this.#size <= MOST_TEXT) return this.#shown[next];
      throw new TtysnapError(
        'OUT_OF_RANGE',
        `The turn showed more than ${MOST_TEXT} characters, which is more than is kept.`,
      );
    };
  }

  /** The part of the transcript that follows the echo of the prompt. */
  text(): string {
    const [before, now] = [this.#before, transcriptOf(this.#session)];
    let kept = 0;
    while (kept < now.rows.length && now.rows[kept]!.text === before.rows[kept + now.dropped - before.dropped]?.text)
      kept++;
    const lines = unwrappedLines(now.rows.slice(kept));
    const [echo = -1] = [
      ...linesEndingWith(lines, squeeze(this.prompt)),
      ...linesEndingWith(lines, tailOf(this.prompt)),
    ];
    return joinLines(lines.slice(echo + 1));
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
