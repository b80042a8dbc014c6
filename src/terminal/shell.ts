import { encodePaste } from '../emulator/input/keys.js';
import { usesPipes } from '../process/pty/pty.js';
import { mergeEnvironments } from '../process/surroundings/variables.js';
import type { Modes } from '../screen/modes.js';
import type { Outcome } from '../session/pace/goals.js';
import type { Session } from '../session/session.js';
import { assertExpectedExit } from '../session/state/ending.js';
import { type TerminalOptions, TIMEOUT_RULES, type WaitOptions, withDefaults } from '../session/state/options.js';
import { screenOf } from '../session/subjects/subject.js';
import { errorWithScreen, sessionError } from '../session/waiting/describe-session.js';
import { waitError } from '../session/waiting/diagnosis.js';
import type { Stroke } from '../session/waiting/input-queue.js';
import { waitOrThrow } from '../session/waiting/screen-waits.js';
import { wait, waitForPause } from '../session/waiting/wait.js';
import { now } from '../support/clock.js';
import { required } from '../support/collections.js';
import { atCallSite, TtysnapError } from '../support/errors.js';
import { uniqueName } from '../support/names.js';
import { brand } from '../support/shared.js';
import { quote } from '../support/text.js';
import { assertString, checkOptions, invalid, isRecord, oneOf, type Rules } from '../support/validate.js';
import { ENTER } from './keyboard.js';
import { MOST_OUTPUT_ROWS, type Running, ShellMarks } from './shell-marks.js';
import { markCommand, SHELL_NAMES, type ShellName, shellSetup } from './shell-setup.js';
import { launch, openSession } from './spawn.js';
import { Terminal } from './terminal.js';

/** What a command printed, and how it ended. */
export interface RunResult {
  /**
   * The text as the screen would show it, without the command's echo, escape codes, soft wraps or the last line break.
   */
  readonly output: string;
  readonly exitCode: number;
}

/** How long a command may take, and how it is meant to end. */
export interface RunOptions extends Pick<WaitOptions, 'timeout'> {
  /** The required exit code. By default, any code is returned, except the shell's own 126 and 127, which throw. */
  readonly expectExit?: { readonly code: number } | 'any';
}

const RUN_RULES: Rules<RunOptions> = {
  ...TIMEOUT_RULES,
  expectExit(value, name) {
    assertExpectedExit(value, name);
    if (isRecord(value) && 'signal' in value) {
      throw invalid(`${name} takes a code. For a signal, a shell gives 128 plus its number.`);
    }
  },
};

/** The codes by which a shell says that it could not start a command. */
const START_FAILURES: Readonly<Record<number, string>> = { 126: 'cannot be run', 127: 'was not found' };

/** @internal */
export interface Execution extends RunResult {
  /** Whether the start of the output was dropped. */
  readonly isCut: boolean;
  /** Set when the command ended the shell itself. `exitCode` is then the shell's. */
  readonly lastWait: Outcome | undefined;
}

/** Without line editing, the kernel drops what goes past this in one line. */
const MOST_SH_LINE_BYTES = 4095;

/** A terminal that runs a shell with the prompt `$ `, and knows when each command ends. */
export class Shell extends Terminal {
  readonly #key: string;
  readonly #marks: ShellMarks;
  /** The calls of `run` that have not ended, in order. */
  readonly #queue = new Set<Running>();

  /** @internal */
  constructor(session: Session, key: string) {
    super(session);
    session.relabel({ name: session.command });
    this.#key = key;
    this.#marks = new ShellMarks(session, key);
  }

  static {
    brand(this, 'shell');
  }

  /**
   * Runs one command line, and waits for it to end. A non-zero exit code is returned, but 126 and 127 (the command
   * could not be started) throw.
   * @example expect(await shell.run('test -d src')).toMatchObject({ exitCode: 0 });
   */
  run(line: string, options?: RunOptions): Promise<RunResult> {
    return atCallSite(async () => {
      const { timeout = this.session.timeoutMs, expectExit } = checkOptions(options, RUN_RULES, 'run');
      const { output, exitCode, isCut, lastWait } = await this.execute(line, timeout);
      if (lastWait) throw this.#unfinished(line, lastWait);
      this.#assertExitCode(line, exitCode, expectExit);
      if (!isCut) return { output, exitCode };
      throw new TtysnapError(
        'OUT_OF_RANGE',
        `${this.#describe(line)} exited with code ${exitCode}, but printed more than ${MOST_OUTPUT_ROWS} rows. Send its output to a file.`,
      );
    });
  }

  /** @internal The body of `run`. A line that has not been sent when `signal` aborts is never sent. */
  execute(line: string, timeout: number, signal?: AbortSignal): Promise<Execution> {
    assertString(line, 'The line');
    if (line.trim() === '' || /(?!\t)\p{Cc}/u.test(line)) {
      throw invalid(
        `To wait for a command, give it as one line, not ${this.#describe(line)}. Join several with ; or &&.`,
      );
    }
    if (this.command === 'sh' && Buffer.byteLength(line) > MOST_SH_LINE_BYTES) {
      throw invalid(`sh reads at most ${MOST_SH_LINE_BYTES} bytes a line. Put the command in a script, or use bash.`);
    }
    if (this.command === 'fish' && line.includes('\t')) {
      throw invalid(`fish would take the tab in ${this.#describe(line)} for the key that completes. Write it as \\t.`);
    }
    const running: Running = {};
    this.#queue.add(running);
    return this.#run(line, running, timeout, signal).finally(() => {
      if (this.#marks.running === running) this.#marks.running = undefined;
      this.#queue.delete(running);
      this.session.wakeWaits();
    });
  }

  /** @internal */
  async waitForPrompt(options?: WaitOptions): Promise<void> {
    const marks = this.#marks;
    const until = (how: 'sighting' | 'settled', test: () => boolean): Promise<unknown> =>
      waitOrThrow(this.session, { ...options, goal: how, test }, "the shell's prompt");
    await until('sighting', () => marks.isAtPrompt);
    if (!marks.hasTypedAhead) return;
    if (!marks.marksEachStart) {
      // This shell does not mark the start of a typed-ahead line, so we send our own line to learn when none is left.
      await this.#clearDraft();
      await this.write(`${markCommand('sh', this.#key, 'S')}\r`);
      await until('sighting', () => marks.isAtPrompt && !marks.hasTypedAhead);
    } else {
      await until('settled', () => marks.isAtPrompt);
    }
    marks.hasTypedAhead = false;
  }

  #describe(line: string): string {
    return this.session.hidesInput ? '(the command)' : quote(this.session.secrets.redactor.text(line));
  }

  #assertExitCode(line: string, code: number, expected: RunOptions['expectExit']): void {
    if (expected === 'any' || expected?.code === code) return;
    const failure = START_FAILURES[code];
    if (!expected && !failure) return;
    const why = expected ? `but ${expected.code} was expected` : `by which the shell says that a command ${failure}`;
    const message = [
      `${this.#describe(line)} exited with code ${code}, ${why}.`,
      `If that is meant to happen, pass { expectExit: { code: ${code} } } to run.`,
    ];
    const errorCode = expected ? 'PROCESS_EXITED' : 'SPAWN_FAILED';
    // The screen has the echo of a line that may hold a secret.
    if (this.session.hidesInput) throw sessionError(this.session, errorCode, message.join('\n'));
    throw errorWithScreen(this.session, errorCode, message);
  }

  /** The error for a line that did not end. The picture hides the echo of a line that may hold a secret. */
  #unfinished(line: string, outcome: Outcome): TtysnapError {
    const echoes = this.session.hidesInput ? line.split('\t').filter((part) => part.trim() !== '') : [];
    const screen = echoes.length > 0 ? outcome.value.mask(...echoes.map((part) => part.trim())) : outcome.value;
    return waitError(this.session, { ...outcome, value: screen }, `${this.#describe(line)} to end`);
  }

  /**
   * Clears text at the prompt, which would become part of the next command. The space avoids a bell on an empty line.
   */
  async #clearDraft(): Promise<void> {
    if (this.#marks.mayHaveDraft) await this.write(this.#marks.editsItsLine ? '\x05 \x15' : '\x15');
  }

  /** A line editor treats a tab as the completion key, unless it is pasted or follows Ctrl+V. */
  #encodeLine(line: string, modes: Modes): string {
    const needsQuoting = this.#marks.editsItsLine && !modes.bracketedPaste;
    return encodePaste(needsQuoting ? line.replaceAll('\t', '\x16\t') : line, modes);
  }

  async #run(line: string, running: Running, timeout: number, signal: AbortSignal | undefined): Promise<Execution> {
    const marks = this.#marks;
    const start = now();
    const left = (): WaitOptions => ({ timeout: Math.max(timeout - Math.floor(now() - start), 0) });
    await waitOrThrow(
      this.session,
      { timeout, goal: 'sighting', test: () => this.#queue.values().next().value === running },
      'an earlier command to end',
    );
    await this.waitForPrompt(left());
    signal?.throwIfAborted();
    await this.#clearDraft();
    const strokes: Stroke[] = [
      (modes) => this.#encodeLine(line, modes),
      (modes, keyboard) => {
        marks.running = running;
        return ENTER(modes, keyboard);
      },
    ];
    await this.inputQueue.send(`run(${this.session.quoteInput(line)})`, strokes, { skipsAnswer: true });
    const test = (): boolean => running.isIncomplete === true || (running.exitCode !== undefined && marks.isAtPrompt);
    const outcome = await wait(screenOf(this.session), { ...left(), goal: 'sighting', test });
    const lastWait = outcome.ended === 'exit' ? outcome : undefined;
    const exitCode = lastWait ? required(this.exit).code : running.exitCode;
    if (exitCode === null || (outcome.ended !== 'met' && !lastWait)) throw this.#unfinished(line, outcome);
    const { engine } = running;
    marks.running = undefined;
    if (exitCode === undefined) {
      // A line editor that is still busy with the Enter would drop the Ctrl+C.
      await waitForPause(screenOf(this.session));
      await this.interrupt();
      throw invalid(
        `The shell does not take ${this.#describe(line)} as a whole command. Is a quote or a bracket left open?`,
      );
    }
    engine?.end();
    const output = engine?.pastOutput().text() ?? '';
    return { output, exitCode, isCut: Boolean(engine?.droppedRows), lastWait };
  }
}

/**
 * Starts a shell with a fixed prompt, no rc files and no history, and waits for its first prompt.
 *
 * @example
 * const bash = await spawnShell('bash');
 * const { output, exitCode } = await bash.run('echo hi');
 */
export function spawnShell(shell: ShellName, options?: TerminalOptions): Promise<Shell> {
  return atCallSite(() => {
    oneOf(...SHELL_NAMES)(shell, 'The shell');
    const key = uniqueName();
    const { args, env } = shellSetup(shell, key);
    const settings = withDefaults(options, 'spawnShell');
    if (usesPipes(settings)) {
      throw invalid('spawnShell needs all three streams on its terminal. Pipe within the command line.');
    }
    return openSession(shell, args, { ...settings, env: mergeEnvironments(settings.env, env) }, (session) => {
      const terminal = new Shell(session, key);
      return launch(terminal, () => terminal.waitForPrompt());
    });
  });
}
