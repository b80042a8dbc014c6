import { isBlankRow } from '../screen/cells/look.js';
import type { Subject } from '../session/subjects/subject.js';
import { TranscriptSource } from '../session/subjects/transcript-source.js';
import { Terminal } from './terminal.js';

/** The terminal of a program that `runCommand` has run to its end. */
export class CommandTerminal extends Terminal {
  #output: TranscriptSource | undefined;

  /** @internal All that it printed. That is its screen, unless a part has scrolled off, is hidden or went to a pipe. */
  override get subject(): Subject {
    if (!this.exit || !this.#hasOutputBeyondScreen) return super.subject;
    this.#output ??= new TranscriptSource(this.session, 'output', 'from the start');
    return this.#output;
  }

  get #hasOutputBeyondScreen(): boolean {
    const { engine, hasPipedOutput } = this.session;
    if (engine.scrolledRows > 0 || hasPipedOutput) return true;
    return engine.screen().modes.alternateScreen && !engine.normalRowsFrom(0).visible.every(isBlankRow);
  }
}
