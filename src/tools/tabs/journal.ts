import { Shell } from '../../terminal/shell.js';
import type { Terminal } from '../../terminal/terminal.js';
import type { Entry, GoldenStep, InputStep, SettleStep, Sight, Step } from '../record/steps.js';

/** Each entry holds a screen, and a tab may live for days. */
export const MOST_ENTRIES = 1000;

/** What has been done to a tab, for `export`. A command that fails leaves nothing in it. */
export class Journal {
  /** Why no test can repeat what was done, if none can. */
  gap: 'too long' | 'attached' | undefined;
  readonly #terminal: Terminal;
  #entries: Entry[] = [];

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
    if (!(terminal instanceof Shell)) this.add(this.hasClock ? { kind: 'settle' } : undefined);
  }

  /** On a virtual clock, each wait moves time, so a test must make exactly the same waits. */
  get hasClock(): boolean {
    return this.#terminal.session.options.clock !== undefined;
  }

  /** All entries so far, and the program's exit. */
  get entries(): Entry[] {
    const status = this.#terminal.exit;
    return status ? [...this.#entries, { step: { kind: 'exit', status }, sight: this.#sight }] : this.#entries;
  }

  /** Sends an input. `stepOf` gets what `send` has returned. */
  async play<Result>(send: () => Promise<Result>, stepOf: (result: Result) => InputStep): Promise<Result> {
    const sight = this.#sight;
    const result = await send();
    this.#push({ step: stepOf(result), sight, number: this.#terminal.session.input.actionCount });
    return result;
  }

  /** Adds a step that is no input, and has just been taken. Without one, it notes the screen. */
  add(step: Step | undefined): void {
    this.#push({ step, sight: this.#sight });
  }

  /** Adds a wait for the settled screen, and the golden of that screen if there is one. */
  addReading(settling: SettleStep, golden: GoldenStep | undefined): void {
    const { exit } = this.#terminal;
    const isOfScreen = golden?.screen.content.kind === 'screen';
    if (golden && exit) this.add({ kind: 'exit', status: exit });
    if (this.hasClock && !isOfScreen && !exit) this.add(settling);
    if (!golden) return;
    const whileRunning = this.hasClock ? settling : undefined;
    const source = exit ? 'after the exit' : whileRunning;
    const { screen, moving } = golden;
    this.#push({ step: isOfScreen ? { ...golden, source } : golden, sight: { ...this.#sight, screen, moving } });
  }

  /** A person has typed into the tab, or resized it. */
  noteUnknownStep(): void {
    this.#giveUp('attached');
  }

  get #sight(): Sight {
    return { screen: this.#terminal.screen(), hasExited: this.#terminal.exit !== undefined };
  }

  #push(entry: Entry): void {
    if (this.#entries.length >= MOST_ENTRIES) this.#giveUp('too long');
    if (!this.gap) this.#entries.push(entry);
  }

  #giveUp(reason: Journal['gap']): void {
    this.gap ??= reason;
    this.#entries = [];
  }
}
