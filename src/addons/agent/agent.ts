import type { Key } from '../../emulator/input/key-names.js';
import type { Screen } from '../../screen/screen.js';
import { lineHas, toTextNeedle } from '../../screen/search/marker.js';
import type { WaitRequest } from '../../session/pace/goals.js';
import { type Condition, WAIT_RULES, type WaitOptions } from '../../session/state/options.js';
import { screenOf } from '../../session/subjects/subject.js';
import { toTest } from '../../session/waiting/condition.js';
import { waitError } from '../../session/waiting/diagnosis.js';
import { wait } from '../../session/waiting/wait.js';
import { atCallSite } from '../../support/errors.js';
import { brand } from '../../support/shared.js';
import { assertString, checkOptions, invalid, show } from '../../support/validate.js';
import type { Terminal } from '../../terminal/terminal.js';
import type { AgentProfile } from './profile.js';
import { linesEndingWith, squeeze, tailOf, Turn } from './turn.js';

/** Agents treat an Enter that follows text within about this time as part of a paste. */
const PASTE_GAP_MS = 250;

/** A coding agent in a terminal. The terminal matchers and snapshots accept it. */
export class Agent {
  /** The terminal that the agent runs in. */
  readonly terminal: Terminal;
  /** Raw keys, for menus and permission dialogs. */
  readonly keyboard: { type(text: string): Promise<void>; press(...keys: Key[]): Promise<void> };
  readonly #profile: AgentProfile;
  readonly #isBusy: (screen: Screen) => boolean;
  #turn: Turn | undefined;
  /** The screen's text just before the latest Enter. */
  #typedText: string = '';

  /** @internal */
  constructor(terminal: Terminal, profile: AgentProfile) {
    this.terminal = terminal;
    this.keyboard = { type: (text) => terminal.type(text), press: (...keys) => terminal.press(...keys) };
    this.#profile = profile;
    this.#isBusy = profile.busy === undefined ? () => false : toTest(profile.busy);
  }

  static {
    brand(this, 'agent');
  }

  /**
   * Puts text in the input box, waits until the box shows it, and submits it once. It does not wait for the reply.
   * @example await agent.prompt('Fix the test');
   */
  prompt(text: string, options?: WaitOptions): Promise<void> {
    return atCallSite(() => this.#prompt(text, checkOptions(options, WAIT_RULES, 'prompt')));
  }

  /**
   * Sends a prompt, waits until the agent is idle, and returns that turn's reply.
   * @example const reply = await agent.run('What is 6 * 7?');
   */
  run(text: string, options?: WaitOptions): Promise<string> {
    return atCallSite(async () => {
      const waiting = checkOptions(options, WAIT_RULES, 'run');
      await this.#prompt(text, waiting);
      await this.#waitForIdle(waiting);
      return this.lastReply();
    });
  }

  /**
   * Waits until the marker is seen.
   * @example await agent.waitFor('Allow this edit?');
   */
  waitFor(marker: Condition, options?: WaitOptions): Promise<Screen> {
    return this.terminal.waitFor(marker, options);
  }

  /**
   * Waits until the busy marker is absent and the screen has been still for the whole `settle`.
   * @example await agent.waitForIdle();
   */
  waitForIdle(options?: WaitOptions): Promise<Screen> {
    return atCallSite(() => this.#waitForIdle(checkOptions(options, WAIT_RULES, 'waitForIdle')));
  }

  /**
   * The reply to the latest prompt so far, even if it has scrolled off.
   * @example expect(agent.lastReply()).toContain('42');
   */
  lastReply(): string {
    const text = this.requireTurn('lastReply').text();
    return (this.#profile.parseReply?.(text) ?? text).trim();
  }

  /**
   * The text on the screen.
   * @example console.log(agent.text());
   */
  text(): string {
    return this.screen().text();
  }

  /**
   * The whole transcript: the scrollback and the screen.
   * @example expect(agent.content()).toContain('42');
   */
  content(): string {
    return this.terminal.fullText();
  }

  /**
   * What is shown now.
   * @example expect(agent.screen()).toMatchScreenSnapshot();
   */
  screen(): Screen {
    return this.terminal.screen();
  }

  /**
   * Stops the turn, and waits until the agent is idle.
   * @example await agent.interrupt();
   */
  interrupt(options?: WaitOptions): Promise<void> {
    return atCallSite(async () => {
      const waiting = checkOptions(options, WAIT_RULES, 'interrupt');
      await this.#until(
        { ...waiting, goal: 'sighting', test: (screen) => this.#hasStarted(screen) },
        'the turn to start',
      );
      await this.terminal.press(...(this.#profile.interrupt ?? ['Escape']));
      await this.#waitForIdle(waiting);
    });
  }

  /**
   * Ends the agent and every process that it started.
   * @example await agent.close();
   */
  close(): Promise<void> {
    return this.terminal.close();
  }

  /** Closes the agent at the end of an `await using` block. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal */
  showsIdle(screen: Screen): boolean {
    return this.#hasStarted(screen) && !this.#isBusy(screen);
  }

  /** @internal */
  whyNotIdle(screen: Screen): string {
    if (this.terminal.session.isOver) return 'The agent has ended.';
    if (!this.#hasStarted(screen)) return 'The agent has shown no sign of taking the prompt since Enter was pressed.';
    return this.#isBusy(screen)
      ? `The busy marker ${show(this.#profile.busy)} is still on screen.`
      : 'The screen is not yet still.';
  }

  /** @internal */
  requireTurn(caller: string): Turn {
    if (this.#turn) return this.#turn;
    throw invalid(`${caller} needs a turn. Call prompt() or run() first.`);
  }

  #waitForIdle(options: WaitOptions): Promise<Screen> {
    const test = (screen: Screen): boolean => this.showsIdle(screen);
    return this.#until({ ...options, goal: 'settledWindow', test }, 'the agent to be idle', (screen) =>
      this.whyNotIdle(screen),
    );
  }

  /** Waits for `request`, but does not accept a screen that has settled only because the agent exited. */
  async #until(request: WaitRequest, what: string, why?: (screen: Screen) => string): Promise<Screen> {
    const { session } = this.terminal;
    const outcome = await wait(screenOf(session), {
      ...request,
      test: (screen) => !session.isOver && request.test(screen),
    });
    if (outcome.ended === 'met') return outcome.value;
    const moving = request.test(outcome.value) ? outcome.moving : [];
    throw waitError(
      session,
      { ...outcome, moving },
      what,
      undefined,
      why && !session.isOver ? [why(outcome.value)] : [],
    );
  }

  async #prompt(text: string, options: WaitOptions): Promise<void> {
    assertString(text, 'The prompt');
    if (squeeze(text) === '') throw invalid('The prompt is empty.');
    const { terminal } = this;
    const { folded } = this.#profile;
    const isPasted = terminal.screen().modes.bracketedPaste;
    if (!isPasted && /[\r\n]/.test(text)) {
      throw invalid('This agent has not asked for bracketed paste, so a line break would submit the prompt early.');
    }

    // The same words may be on screen from an earlier turn, so only an occurrence on a row that had none counts.
    const before = terminal.session.engine.pastOutput();
    const isFolded = (line: string): boolean => folded !== undefined && lineHas(line, toTextNeedle(folded));
    const occurrences = (screen: Screen): string[] => {
      const lines = screen.lines();
      const rows = [
        ...linesEndingWith(lines, tailOf(text)),
        ...lines.flatMap((line, row) => (isFolded(line) ? [row] : [])),
      ];
      return rows.map((row) => `${row} ${lines[row]}`);
    };
    const old = occurrences(terminal.screen());
    const test = (screen: Screen): boolean => occurrences(screen).some((each) => !old.includes(each));
    await (isPasted ? terminal.paste(text) : terminal.type(text));
    const request: WaitRequest = { ...options, goal: 'lastingWindow', settle: PASTE_GAP_MS, test };
    const typed = await this.#until(request, `the input box to show ${terminal.session.quoteInput(text)}`);

    this.#turn?.end();
    const typedText = squeeze(typed.text());
    // If the agent ignores Enter, it adds at most a line break. Only other text shows that it accepted the prompt.
    const showsStart = (screen: Screen): boolean =>
      this.#isBusy(screen) || (this.#profile.busy === undefined && squeeze(screen.text()) !== typedText);
    this.#turn = new Turn(terminal.session, text, before, showsStart);
    this.#typedText = typedText;
    await terminal.press('Enter');
  }

  /** Whether the turn has begun. A turn that ended before its busy marker was painted is recognised by its reply. */
  #hasStarted(screen: Screen): boolean {
    const turn = this.#turn;
    if (!turn || turn.hasStarted) return true;
    return squeeze(screen.text()) !== this.#typedText && this.lastReply() !== '';
  }
}
