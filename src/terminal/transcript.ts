import { drawPicture } from '../screen/render/picture.js';
import type { Marker } from '../screen/search/marker.js';
import type { MarkerOptions } from '../screen/search/wrapped-text.js';
import type { MarkerWaitOptions } from '../session/state/options.js';
import type { PipedLines } from '../session/subjects/piped-lines.js';
import { TranscriptSource } from '../session/subjects/transcript-source.js';
import { waitFor } from '../session/waiting/screen-waits.js';
import { atCallSite, TtysnapError } from '../support/errors.js';
import { brand } from '../support/shared.js';

/** Throws if a limit has dropped lines from a transcript, so that no result is based on a partial transcript. */
function assertWhole(loss: string | undefined): void {
  if (loss) throw new TtysnapError('OUT_OF_RANGE', loss);
}

/** What a program has printed, as lines, with the scrollback and without soft wraps. It grows as the program prints. */
export class Transcript {
  readonly #source: TranscriptSource;

  /** @internal */
  constructor(source: TranscriptSource) {
    this.#source = source;
    // Without an own property to compare, `toEqual` and `toMatchObject` would treat all transcripts as equal.
    Object.defineProperty(this, 'golden', { enumerable: true, get: () => source.read().toString() });
  }

  static {
    brand(this, 'transcript');
  }

  /** @internal */
  get source(): TranscriptSource {
    return this.#source;
  }

  /**
   * All lines so far as one string.
   * @example expect(term.transcript.text()).toMatch(/^Usage/);
   */
  text(): string {
    return this.lines().join('\n');
  }

  /**
   * Each line so far, without trailing blanks or blank last lines.
   * @example const lastLine = term.transcript.lines().at(-1);
   */
  lines(): string[] {
    const screen = this.#source.read();
    assertWhole(screen.state.losses?.text);
    return screen.lines();
  }

  /**
   * Whether the marker has been printed so far.
   * @example const hasWarned = term.transcript.contains('warning');
   */
  contains(marker: Marker, options?: MarkerOptions): boolean {
    const screen = this.#source.read();
    if (screen.contains(marker, options)) return true;
    assertWhole(screen.state.losses?.text);
    return false;
  }

  /**
   * Waits until the marker is printed and the transcript has then settled. Returns the transcript.
   * @example await term.transcript.waitFor('Listening');
   */
  waitFor(marker: Marker | ((transcript: this) => boolean), options?: MarkerWaitOptions): Promise<this> {
    return atCallSite(async () => {
      // A failure shows the source of the test's own function.
      const toString = (): string => String(marker);
      const condition = typeof marker === 'function' ? Object.assign(() => marker(this), { toString }) : marker;
      await waitFor(this.#source, condition, options);
      return this;
    });
  }

  /**
   * A transcript of only what is printed after this call.
   *
   * @example
   * const restart = term.transcript.fromNow();
   * await term.submit('r');
   * await expect(restart).toContainText('restarted');
   */
  fromNow(): Transcript {
    return new Transcript(this.sourceFromNow());
  }

  /**
   * The golden, with the masks of its terminal applied.
   * @example writeFileSync('help.txt', term.transcript.toString());
   */
  toString(): string {
    const screen = this.#source.read();
    assertWhole(screen.state.losses?.text ?? screen.state.losses?.links);
    return screen.toString();
  }

  /** @internal */
  sourceFromNow(): TranscriptSource {
    return new TranscriptSource(this.#source.session, this.#source.name, 'from now');
  }

  /** @internal */
  [Symbol.for('nodejs.util.inspect.custom')](_depth: number, options: { colors?: boolean }): string {
    return drawPicture(this.#source.read().content, { color: options.colors ?? false });
  }
}

/** What a program has written to a pipe. */
export class PipedTranscript extends Transcript {
  /**
   * The exact text so far, with its escape codes, tabs and line breaks.
   * @example const result: unknown = JSON.parse(term.stdout.raw());
   */
  raw(): string {
    return this.#bytes.toString();
  }

  /**
   * The exact bytes so far.
   * @example writeFileSync('out.png', term.stdout.bytes());
   */
  bytes(): Uint8Array {
    return new Uint8Array(this.#bytes);
  }

  /**
   * Only what is written to this stream after the call.
   * @example const laterErrors = term.stderr.fromNow();
   */
  override fromNow(): PipedTranscript {
    return new PipedTranscript(this.sourceFromNow());
  }

  get #bytes(): Buffer {
    const { bytes, overflow } = this.source.lines as PipedLines;
    assertWhole(overflow);
    return bytes;
  }
}
