import { createEngine } from '../emulator/emulator.js';
import type { Engine } from '../emulator/engine.js';
import { optionsOf, widthsOf } from '../screen/cells/width.js';
import type { SessionReader } from '../session/session.js';

/** A command whose Enter has been sent. */
export interface Running {
  /** The emulator that draws the command's output, once the echo has ended. */
  engine?: Engine;
  exitCode?: number;
  isIncomplete?: true;
}

export const MOST_OUTPUT_ROWS = 100_000;

/** Follows a shell's state through the marks in its output. */
export class ShellMarks {
  isAtPrompt: boolean = false;
  /** Whether a line was entered while a command ran, so that the next prompt may not be the last. */
  hasTypedAhead: boolean = false;
  /** Whether input has been sent since the last end of a line. */
  mayHaveDraft: boolean = false;
  /** Whether the shell reads each key as it comes, instead of whole lines from the kernel. */
  editsItsLine: boolean;
  /** Whether the shell prints a mark when it starts a command. */
  marksEachStart: boolean;
  running: Running | undefined;
  readonly #session: SessionReader;
  readonly #pattern: RegExp;
  #pid: string | undefined;
  #heldBack: string = '';

  constructor(session: SessionReader, key: string) {
    this.#session = session;
    this.editsItsLine = session.command !== 'sh';
    this.marksEachStart = session.command !== 'sh';
    this.#pattern = new RegExp(`\x1b\\]133;([A-Z](?:;\\d+)?);k=${key}(\\d+)\x07`);
    session.subscribe((event) => {
      if (event.type === 'output') this.#read(event.text);
      if (event.type === 'input') this.mayHaveDraft = !/[\r\n\x03]$/.test(event.text);
      if (event.type !== 'input' || !/[\r\n\x03]/.test(event.text)) return;
      this.hasTypedAhead ||= (event.text.match(/[\r\n]/g)?.length ?? 0) > Number(this.isAtPrompt);
      this.isAtPrompt = false;
    });
  }

  #read(chunk: string): void {
    const text = this.#heldBack + chunk;
    // A mark can be split across two chunks, so hold back an unfinished sequence.
    this.#heldBack = /\x1b(?:\][\w;=]{0,76})?$/.exec(text.slice(-80))?.[0] ?? '';
    const parts = text.slice(0, text.length - this.#heldBack.length).split(this.#pattern);
    for (let at = 0; at < parts.length; at += 3) {
      const [output = '', mark, pid] = parts.slice(at, at + 3);
      this.#print(output);
      if (mark === undefined) continue;
      // A nested shell prints the same marks, with another pid.
      this.#pid ??= pid;
      if (pid === this.#pid) this.#mark(mark);
    }
  }

  #mark(mark: string): void {
    const running = this.running?.exitCode === undefined ? this.running : undefined;
    // A line editor also redraws its prompt while the line is being entered.
    if (mark === 'B' && !running) this.isAtPrompt = true;
    if (mark === 'C' || mark === 'S') this.isAtPrompt = false;
    if (mark === 'S') this.hasTypedAhead = false;
    if (mark === 'E') this.editsItsLine = true;
    if (mark === 'N') this.marksEachStart = false;
    if (!running) return;
    if (mark === 'C') running.engine = this.#newEngine();
    if (mark === 'P') running.isIncomplete = true;
    if (mark.startsWith('D;') && running.engine) running.exitCode = Number(mark.slice(2));
  }

  /** For a shell with no `C` mark, the output starts after the echo of Enter. */
  #print(text: string): void {
    const { running } = this;
    if (!running || running.exitCode !== undefined || text === '') return;
    if (running.engine) {
      running.engine.feed(text);
    } else if (text.includes('\n')) {
      running.engine = this.#newEngine();
      running.engine.feed(text.slice(text.indexOf('\n') + 1));
    }
  }

  #newEngine(): Engine {
    const engine = createEngine(
      { ...this.#session.size, scrollback: MOST_OUTPUT_ROWS, ...optionsOf(widthsOf(this.#session.options)) },
      () => {},
    );
    engine.history.isOff = true;
    return engine;
  }
}
