import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readScreen, type ScreenOptions } from '../emulator/emulator.js';
import type { Key, Modifier } from '../emulator/input/key-names.js';
import { encodePaste } from '../emulator/input/keys.js';
import type { Paint } from '../emulator/paint-meter.js';
import { readFiles } from '../process/surroundings/fixture-files.js';
import type { PipedStream } from '../screen/cells/content.js';
import { assertCols, assertRows } from '../screen/cells/grid.js';
import type { StyleQuery } from '../screen/cells/style.js';
import { assertTheme, resolveTheme, type ThemeOption } from '../screen/render/theme.js';
import type { Screen } from '../screen/screen.js';
import type { Marker } from '../screen/search/marker.js';
import type { Session } from '../session/session.js';
import { assertSignalName } from '../session/state/ending.js';
import type { Condition, MarkerWaitOptions, WaitOptions } from '../session/state/options.js';
import { screenOf, type Subject } from '../session/subjects/subject.js';
import { TranscriptSource } from '../session/subjects/transcript-source.js';
import { finishLastInput } from '../session/verdict/last-input.js';
import { assertGoodEnding } from '../session/verdict/verdict.js';
import { InputQueue } from '../session/waiting/input-queue.js';
import { waitFor, waitForExit, waitForFrame, waitForGone, waitForSettled } from '../session/waiting/screen-waits.js';
import { getOrCreate, required } from '../support/collections.js';
import { atCallSite, TtysnapError } from '../support/errors.js';
import type { ExitStatus } from '../support/exit-status.js';
import { brand } from '../support/shared.js';
import { count, quote } from '../support/text.js';
import { assertData, assertString, invalid } from '../support/validate.js';
import { HeldKeys } from './held-keys.js';
import { bursting, describeKeys, ENTER, pressing, typing } from './keyboard.js';
import { Locator, styleQuery, type TextOptions, textQuery } from './locator.js';
import { measure } from './measure.js';
import { Mouse } from './mouse.js';
import { PipedTranscript, Transcript } from './transcript.js';
import { VirtualClock } from './virtual-clock.js';

/** `src/wiring.ts` puts the tool that writes traces here. */
export const tracing: { save?: (session: Session, path: string) => Promise<void> } = {};

/** A program running in a real PTY. Inside a test, it is closed when the test ends. */
export class Terminal {
  /** The mouse. */
  readonly mouse: Mouse;
  readonly #session: Session;
  readonly #inputQueue: InputQueue;
  readonly #heldKeys = new HeldKeys();
  readonly #pipedTranscripts = new Map<PipedStream, PipedTranscript>();
  #transcript: Transcript | undefined;

  /** @internal */
  constructor(session: Session) {
    this.#session = session;
    this.#inputQueue = new InputQueue(session);
    this.mouse = new Mouse(session, this.#inputQueue, this.#heldKeys.modifiers);
    // Without an own property to compare, `toEqual` and `toMatchObject` would treat all terminals as equal.
    Object.defineProperty(this, 'id', { value: session.id, enumerable: true });
  }

  static {
    brand(this, 'terminal');
  }

  /** @internal */
  get session(): Session {
    return this.#session;
  }

  /** @internal */
  get inputQueue(): InputQueue {
    return this.#inputQueue;
  }

  /** @internal What its waits and matchers read. */
  get subject(): Subject {
    return screenOf(this.#session);
  }

  /** A name that is unique in this process, for `getTerminal`. */
  get id(): string {
    return this.#session.id;
  }

  /** The program's process id. */
  get pid(): number {
    const pid = this.#session.process?.pid;
    if (pid === undefined) throw invalid('This terminal has no process, and so no pid.');
    return pid;
  }

  /** The command, as it was given. */
  get command(): string {
    return this.#session.command;
  }

  /** The arguments, as they were given. */
  get args(): readonly string[] {
    return this.#session.args;
  }

  /** The width in cells. */
  get cols(): number {
    return this.#session.size.cols;
  }

  /** The height in rows. */
  get rows(): number {
    return this.#session.size.rows;
  }

  /** The folder that the program started in. With `files` or `copyFrom`, it is a temporary one. */
  get cwd(): string {
    return this.#session.process?.cwd ?? process.cwd();
  }

  /** The temporary home folder. There is none with `isolateHome: false`, or with a `HOME` of the test's own. */
  get home(): string | undefined {
    return this.#session.process?.folders.home;
  }

  /** The program's virtual clock. It needs the option `clock`. */
  get clock(): VirtualClock {
    return new VirtualClock(this.#session, this.#inputQueue);
  }

  /** All that the program has printed on the normal screen, as lines. */
  get transcript(): Transcript {
    this.#transcript ??= new Transcript(new TranscriptSource(this.#session, 'transcript', 'from the start'));
    return this.#transcript;
  }

  /** What the program has written to its standard output, with `stdout: 'pipe'`. */
  get stdout(): PipedTranscript {
    return this.#piped('stdout');
  }

  /** What the program has written to its standard error, with `stderr: 'pipe'`. */
  get stderr(): PipedTranscript {
    return this.#piped('stderr');
  }

  /** Whether the program is still running. */
  get isAlive(): boolean {
    return this.#session.exit === undefined;
  }

  /** How the program ended, once it has. */
  get exit(): ExitStatus | undefined {
    return this.#session.exit;
  }

  /** How often the bell has rung. */
  get bells(): number {
    return this.#session.engine.state.bells;
  }

  /** What the program last copied with OSC 52. */
  get clipboard(): string {
    return this.#session.engine.state.clipboard;
  }

  /**
   * What is shown now, without waiting. It stays readable after exit and close.
   * @example const { cursor } = term.screen();
   */
  screen(options?: ScreenOptions): Screen {
    return readScreen(this.#session.engine, options);
  }

  /**
   * The rows that have scrolled off, oldest first.
   * @example const [oldestRow] = term.scrollback();
   */
  scrollback(): string[] {
    return this.#session.engine.scrollback().map((row) => row.text);
  }

  /**
   * The scrollback and the screen as one text, with soft wraps undone. The alternate screen has no scrollback.
   * @example expect(term.fullText()).toContain('Welcome');
   */
  fullText(): string {
    return this.#session.engine.pastOutput().text();
  }

  /**
   * The last megabyte of raw output, escape codes included.
   * @example expect(term.output()).not.toContain('\x1b[');
   */
  output(): string {
    return this.#session.output;
  }

  /**
   * The last distinct screens, oldest first: up to 256 of them.
   * @example const hasFlashed = term.frames().some((frame) => frame.contains('Error'));
   */
  frames(): Screen[] {
    return this.#session.engine.frames().map((frame) => frame.screen);
  }

  /**
   * What the temporary folder holds now, sorted by path. A file that is not UTF-8 comes as bytes.
   * @example expect(term.files()['package.json']).toContain('demo');
   */
  files(): Record<string, string | Uint8Array> {
    const folder = this.#session.process?.folders.project;
    if (folder === undefined) throw invalid('files() needs a temporary folder. Pass files: {} or copyFrom to get one.');
    if (!this.#session.isClosed) return readFiles(folder);
    throw new TtysnapError('TERMINAL_CLOSED', 'Cannot read files(): the terminal is closed, and its folder removed.');
  }

  /**
   * Sends text or bytes as they are, in one write.
   * @example await term.write('\x1b[200~');
   */
  write(data: string | Uint8Array): Promise<void> {
    return atCallSite(() => {
      assertData(data, 'The data');
      const bytes = Buffer.from(data);
      return this.#inputQueue.send(
        `write(${typeof data === 'string' ? this.#session.quoteInput(data) : count(data.length, 'byte')})`,
        [() => bytes],
      );
    });
  }

  /**
   * Types text, one key at a time.
   * @example await term.type('hello');
   */
  type(text: string): Promise<void> {
    return atCallSite(() => {
      const strokes = typing(text);
      return this.#inputQueue.send(`type(${this.#session.quoteInput(text)})`, strokes, { isText: true });
    });
  }

  /**
   * Presses keys or chords, one after another: `press('Down', 'Ctrl+C')`.
   * @example await term.press('Down', 'Down', 'Ctrl+S');
   */
  press(...keys: Key[]): Promise<void> {
    return atCallSite(() => {
      const { hidesInput } = this.#session;
      const strokes = pressing(keys, hidesInput, this.#heldKeys.modifiers);
      return this.#inputQueue.send(`press(${describeKeys(keys, hidesInput)})`, strokes);
    });
  }

  /**
   * Sends keys in one write, as a key that is held down does when the program is slow. That is quicker than `press`.
   * @example await term.burst('Up', 'Up', 'Up');
   */
  burst(...keys: Key[]): Promise<void> {
    return atCallSite(() => {
      const { hidesInput } = this.#session;
      const stroke = bursting(keys, hidesInput, this.#heldKeys.modifiers);
      return this.#inputQueue.send(`burst(${count(keys.length, 'key')})`, [stroke]);
    });
  }

  /**
   * Presses a key and keeps it down. A second call for that key is a repeat. A modifier that is down, such as `'Shift'`,
   * applies to later keys and clicks, but not to text.
   * @example await term.keyDown('Right');
   */
  keyDown(key: Key | Modifier): Promise<void> {
    return atCallSite(() => {
      const stroke = this.#heldKeys.down(key);
      return this.#inputQueue.send(`keyDown(${describeKeys([key], this.#session.hidesInput)})`, [stroke]);
    });
  }

  /**
   * Releases a key that is down. Only a program that has asked for releases is told.
   * @example await term.keyUp('Right');
   */
  keyUp(key: Key | Modifier): Promise<void> {
    return atCallSite(() => {
      const stroke = this.#heldKeys.up(key);
      return this.#inputQueue.send(`keyUp(${describeKeys([key], this.#session.hidesInput)})`, [stroke]);
    });
  }

  /**
   * Types a line, if one is given, and then presses Enter.
   * @example await term.submit('print(6 * 7)');
   */
  submit(line: string = ''): Promise<void> {
    return atCallSite(() => {
      const strokes = [...typing(line), ENTER];
      return this.#inputQueue.send(`submit(${line && this.#session.quoteInput(line)})`, strokes);
    });
  }

  /**
   * Pastes text, as a bracketed paste if the program has enabled that mode.
   * @example await term.paste('one\ntwo');
   */
  paste(text: string): Promise<void> {
    return atCallSite(() => {
      assertString(text, 'The text');
      return this.#inputQueue.send(`paste(${this.#session.quoteInput(text)})`, [(modes) => encodePaste(text, modes)]);
    });
  }

  /**
   * Presses Ctrl+C.
   * @example await term.interrupt();
   */
  interrupt(): Promise<void> {
    return atCallSite(() => this.#inputQueue.send('interrupt()', pressing(['Ctrl+C'])));
  }

  /**
   * Tells the program that its window got the focus, if it asked to be told.
   * @example await term.focus();
   */
  focus(): Promise<void> {
    return atCallSite(() => this.#inputQueue.send('focus()', [(modes) => (modes.focusEvents ? '\x1b[I' : undefined)]));
  }

  /**
   * Tells the program that its window lost the focus, if it asked to be told.
   * @example await term.blur();
   */
  blur(): Promise<void> {
    return atCallSite(() => this.#inputQueue.send('blur()', [(modes) => (modes.focusEvents ? '\x1b[O' : undefined)]));
  }

  /**
   * Changes the size of the window.
   * @example await term.resize(40, 12);
   */
  resize(cols: number, rows: number): Promise<void> {
    return atCallSite(() => {
      assertCols(cols, 'cols');
      assertRows(rows, 'rows');
      return this.#inputQueue.send(`resize(${cols}, ${rows})`, [() => void this.#session.resize(cols, rows)]);
    });
  }

  /**
   * Changes the terminal's colours, as when the system switches to light or dark. A program is told if it has asked to be.
   * @example await term.setTheme('light');
   */
  setTheme(theme: ThemeOption): Promise<void> {
    return atCallSite(() => {
      assertTheme(theme, 'The theme');
      const session = this.#session;
      return this.#inputQueue.send(`setTheme(${typeof theme === 'string' ? quote(theme) : '…'})`, [
        (modes) => {
          session.setTheme(resolveTheme(theme));
          return modes.themeReports ? session.engine.replies.themeReport : undefined;
        },
      ]);
    });
  }

  /**
   * Sends a signal, such as `'SIGTERM'`, to the program.
   * @example await term.signal('SIGTERM');
   */
  signal(name: `SIG${string}`): Promise<void> {
    return atCallSite(() => {
      assertSignalName(name, 'The signal');
      return this.#inputQueue.signal(`signal(${quote(name)})`, name as NodeJS.Signals);
    });
  }

  /**
   * Waits until the marker is seen and the screen has then settled. Returns the last screen that showed the marker.
   * @example const saved = await term.waitFor('Saved');
   */
  waitFor(marker: Condition, options?: MarkerWaitOptions): Promise<Screen> {
    return atCallSite(() => waitFor(this.subject, marker, options));
  }

  /**
   * Waits until the marker is absent from a settled screen.
   * @example await term.waitForGone('Loading');
   */
  waitForGone(marker: Condition, options?: MarkerWaitOptions): Promise<Screen> {
    return atCallSite(() => waitForGone(this.subject, marker, options));
  }

  /**
   * Waits until the screen, with this terminal's masks applied, has stopped changing.
   * @example const settled = await term.waitForSettled();
   */
  waitForSettled(options?: WaitOptions): Promise<Screen> {
    return atCallSite(() => waitForSettled(this.#session, options));
  }

  /**
   * Waits for a frame since the last input that shows the marker, even one that is already gone.
   * @example expect(await term.waitForFrame('Saving')).toMatchScreenSnapshot();
   */
  waitForFrame(marker: Condition, options?: Omit<MarkerWaitOptions, 'settle'>): Promise<Screen> {
    return atCallSite(() => waitForFrame(this.subject, marker, options));
  }

  /**
   * Waits until the program has ended and all its output is read.
   * @example const { code } = await term.waitForExit();
   */
  waitForExit(options?: Pick<WaitOptions, 'timeout'>): Promise<ExitStatus> {
    return atCallSite(() => waitForExit(this.#session, options));
  }

  /**
   * Runs an action, waits for the screen to settle, and returns what the program painted.
   * @example expect(await term.measure(() => term.press('Down'))).toMatchObject({ flickeredCells: 0 });
   */
  measure(action: () => unknown, options?: WaitOptions): Promise<Paint> {
    return atCallSite(() => measure(this.#session, action, options));
  }

  /**
   * Writes what has happened so far as an animation (`.gif` or `.svg`), a page of steps (`.html`) or a recording for
   * asciinema (`.cast`). A relative path starts at the working folder of this process.
   * @example await term.saveTrace('docs/demo.gif');
   */
  saveTrace(path: string | URL): Promise<void> {
    return atCallSite(async () => {
      const given = path instanceof URL ? fileURLToPath(path) : path;
      assertString(given, 'The path');
      const absolutePath = resolve(given);
      await finishLastInput(this.#session, 'in use');
      await required(tracing.save)(this.#session, absolutePath);
    });
  }

  /**
   * Why waits take the whole quiet window on this program, or `undefined` if it is proven idle now.
   * @example console.log(await term.whyNotIdle());
   */
  whyNotIdle(): Promise<string | undefined> {
    return this.#session.pace.explain();
  }

  /**
   * A locator for text.
   * @example await term.getByText('OK').click();
   */
  getByText(marker: Marker, options?: TextOptions): Locator {
    return new Locator(this.subject, this.mouse, textQuery(marker, options));
  }

  /**
   * A locator for each stretch of a row that has a style: `getByStyle({ inverse: true })`.
   * @example const [selected] = term.getByStyle({ inverse: true }).matches();
   */
  getByStyle(style: StyleQuery): Locator {
    return new Locator(this.subject, this.mouse, styleQuery(style));
  }

  /**
   * Ends the program and all that it started, with SIGKILL.
   * @example await term.kill();
   */
  kill(): Promise<void> {
    return this.#session.kill();
  }

  /**
   * Hangs up on the program and all that it started, and kills what is left. Calling it again does no harm. Without a
   * runner's plugin, it rejects if the program ended badly and the test did not expect that.
   * @example await term.close();
   */
  close(): Promise<void> {
    return atCallSite(async () => {
      this.#inputQueue.close();
      await finishLastInput(this.#session, 'closed by hand').finally(() => this.#session.close());
      // With a plugin, the verdict comes when the test ends, so the test can still assert how the program ended.
      if (!this.#session.scope) assertGoodEnding(this.#session);
    });
  }

  /** Closes the terminal at the end of an `await using` block. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #piped(stream: PipedStream): PipedTranscript {
    if (!this.#session.pipes.has(stream)) {
      throw invalid(
        `term.${stream} needs the option ${stream}: 'pipe'. Without it, that output is in term.transcript.`,
      );
    }
    const create = (): PipedTranscript =>
      new PipedTranscript(new TranscriptSource(this.#session, stream, 'from the start'));
    return getOrCreate(this.#pipedTranscripts, stream, create);
  }
}
