import { createEngine } from '../emulator/emulator.js';
import type { Engine } from '../emulator/engine.js';
import { joinLines } from '../grid/grid.js';
import { unwrappedLines } from '../grid/search.js';
import { encodePaste } from '../input/paste.js';
import { atCallSite } from '../support/errors.js';
import { quote } from '../support/text.js';
import { uniqueName } from '../support/unique.js';
import { checkOptions, invalid, isString, oneOf } from '../support/validate.js';
import { ENTER } from './keyboard.js';
import { WAIT_RULES, withDefaults, type TerminalOptions, type WaitOptions } from './options.js';
import type { Session } from './session.js';
import { SHELL_NAMES, shellSetup, type ShellName } from './shell-setup.js';
import { launch, openSession } from './spawn.js';
import { Terminal } from './terminal.js';
import { waitOrThrow } from './waits.js';

/** What a command printed, and how it ended. */
export interface RunResult {
  /** As it would stand on the screen, without the command's echo, escape codes, soft wraps or the last line break. */
  readonly output: string;
  readonly exitCode: number;
}

/** A command whose Enter has been sent. */
interface Running {
  /** Where its output is drawn, once the echo has ended. */
  engine?: Engine;
  exitCode?: number;
  isIncomplete?: true;
}

/** Without line editing, the kernel drops what goes past this in one line. */
const LONGEST_SH_LINE = 4095;

/** A terminal that runs a shell with the prompt `$ `, and knows when each command ends. */
export class Shell extends Terminal {
  readonly #marks: RegExp;
  #heldBack: string = '';
  #isAtPrompt: boolean = false;
  #running: Running | undefined;
  #last: Promise<unknown> = Promise.resolve();

  /** @internal */
  constructor(session: Session, key: string) {
    super(session);
    session.name = session.command;
    this.#marks = new RegExp(`\x1b\\]133;([A-Z](?:;\\d+)?);k=${key}\x07`);
    session.listeners.add((event) => {
      if (event.type === 'output') this.#read(event.text);
      if (event.type === 'input' && /[\r\n\x03]/.test(event.text)) this.#isAtPrompt = false;
    });
  }

  /** The ESM and CommonJS builds can be loaded at once, and `instanceof` holds across them. */
  static override [Symbol.hasInstance](value: unknown): value is Shell {
    return value instanceof Terminal && 'run' in value;
  }

  /** Runs one command line, and waits for it to end. A status other than 0 is a result, not an error. */
  run(line: string, options?: Pick<WaitOptions, 'timeout'>): Promise<RunResult> {
    return atCallSite(() => {
      const checked = checkOptions(options, WAIT_RULES, 'run');
      isString(line, 'The line');
      if (line.trim() === '' || /(?!\t)\p{Cc}/u.test(line)) {
        throw invalid(`run takes one line with a command, but got ${quote(line)}. Join several with ; or &&.`);
      }
      if (this.command === 'sh' && Buffer.byteLength(line) > LONGEST_SH_LINE) {
        throw invalid(`sh reads at most ${LONGEST_SH_LINE} bytes a line. Put the command in a script, or use bash.`);
      }
      const result = this.#last.then(() => this.#run(line, checked));
      this.#last = result.catch(() => {});
      return result;
    });
  }

  /** @internal */
  async waitForPrompt(options?: WaitOptions): Promise<void> {
    await waitOrThrow(this.session, { ...options, until: 'sight', test: () => this.#isAtPrompt }, "the shell's prompt");
  }

  async #run(line: string, options: WaitOptions): Promise<RunResult> {
    await this.waitForPrompt(options);
    const running: Running = {};
    await this.delivery.send(`run(${quote(line, 40)})`, [
      (modes) => encodePaste(line, modes),
      (modes) => {
        this.#running = running;
        return ENTER(modes);
      },
    ]);
    try {
      const test = (): boolean => running.isIncomplete === true || (running.exitCode !== undefined && this.#isAtPrompt);
      await waitOrThrow(this.session, { ...options, until: 'sight', test }, `${quote(line)} to end`);
    } finally {
      this.#running = undefined;
    }
    if (running.exitCode === undefined) {
      await this.interrupt();
      throw invalid(`The shell does not take ${quote(line)} as a whole command. Is a quote or a bracket left open?`);
    }
    running.engine?.end();
    const rows = running.engine?.screenWithScrollback().grid.rows ?? [];
    return { output: joinLines(unwrappedLines(rows)), exitCode: running.exitCode };
  }

  #read(chunk: string): void {
    const text = this.#heldBack + chunk;
    // A mark can be cut in two, so the start of a sequence waits for its end.
    this.#heldBack = /\x1b(?:\][\w;=]{0,60})?$/.exec(text.slice(-64))?.[0] ?? '';
    for (const [index, part] of text
      .slice(0, text.length - this.#heldBack.length)
      .split(this.#marks)
      .entries()) {
      if (index % 2 === 1) this.#mark(part);
      else this.#print(part);
    }
  }

  #mark(mark: string): void {
    const running = this.#running?.exitCode === undefined ? this.#running : undefined;
    // A line editor also redraws its prompt while the line is being entered.
    if (mark === 'B' && !running) this.#isAtPrompt = true;
    if (!running) return;
    if (mark === 'C') running.engine = this.#newEngine();
    if (mark === 'P') running.isIncomplete = true;
    if (mark.startsWith('D;') && running.engine) running.exitCode = Number(mark.slice(2));
  }

  /** For a shell with no `C` mark, the output starts after the echo of Enter. */
  #print(text: string): void {
    const running = this.#running;
    if (!running || running.exitCode !== undefined || text === '') return;
    if (running.engine) running.engine.feed(text);
    else if (text.includes('\n')) (running.engine = this.#newEngine()).feed(text.slice(text.indexOf('\n') + 1));
  }

  #newEngine(): Engine {
    const { scrollback, widths } = this.session.options;
    return createEngine({ ...this.session.size, scrollback, widths }, () => {});
  }
}

/** Starts a shell with a fixed prompt, no rc files and no history, and waits for its first prompt. */
export function spawnShell(shell: ShellName, options?: TerminalOptions): Promise<Shell> {
  return atCallSite(() => {
    oneOf(...SHELL_NAMES)(shell, 'The shell');
    const key = uniqueName();
    const { args, env } = shellSetup(shell, key);
    const settings = withDefaults(options, 'spawnShell');
    const terminal = new Shell(openSession(shell, args, { ...settings, env: { ...settings.env, ...env } }), key);
    return launch(terminal, () => terminal.waitForPrompt());
  });
}
