import { TranscriptSource } from '../session/transcript-source.js';
import { Terminal } from './terminal.js';

/** The terminal of a program that `runCommand` runs to its end. */
export class CommandTerminal extends Terminal {
  readonly #output = new TranscriptSource(this.session, 'output', 'from the start');

  /** @internal */
  override get textSource(): TranscriptSource {
    return this.#output;
  }
}
