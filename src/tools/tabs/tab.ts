import type { Variables } from '../../process/surroundings/variables.js';
import type { ExpectedExit } from '../../session/state/ending.js';
import type { Screen } from '../../screen/screen.js';
import { now } from '../../support/clock.js';
import { dropOldest } from '../../support/collections.js';
import type { Terminal } from '../../terminal/terminal.js';
import { Journal } from './journal.js';
import type { Opening, TabInfo, TabSettings } from './messages.js';

const MOST_FRAMES = 100;
/** A frame that is replaced sooner than this was part of a paint. */
const SHORTEST_FRAME_MS = 30;

/** A named terminal. It also keeps the frames of full-screen programs, which disappear when those programs exit. */
export class Tab {
  readonly name: string;
  readonly terminal: Terminal;
  readonly settings: TabSettings;
  /** The variables of whoever opened it. */
  readonly callersEnv: Variables;
  /** The time just before its program was started. */
  readonly openedAt: number;
  readonly journal: Journal;
  /** The endings that `open` and passed checks have stated. */
  readonly statedEndings: ExpectedExit[];
  readonly #frames = new Set<string>();
  #latest: { screen: Screen; at: number } | undefined;
  #serial: number = 0;

  constructor({ tab: name, settings = {}, env = {} }: Opening, terminal: Terminal, openedAt: number) {
    this.name = name;
    this.openedAt = openedAt;
    this.terminal = terminal;
    this.settings = settings;
    this.callersEnv = env;
    this.journal = new Journal(terminal);
    this.statedEndings = settings.expectExit ? [settings.expectExit] : [];
    terminal.session.relabel({ owner: `tab ${name}` });
    terminal.mouse.isForced = true;
    terminal.session.subscribe(({ type }) => (type === 'output' ? this.#catchUp() : this.#keep()));
    this.#catchUp();
  }

  describe(): TabInfo {
    const { pid, cols, rows, session } = this.terminal;
    return { name: this.name, command: session.name, pid, cols, rows, exit: session.exit ?? null };
  }

  /** The text of the normal screen with its scrollback, and the distinct full-screen frames, oldest first. */
  retained(): { text: string; frames: string[] } {
    this.#catchUp();
    this.#keep();
    return { text: this.terminal.session.engine.pastOutput('normal screen').text(), frames: [...this.#frames] };
  }

  #catchUp(): void {
    const { engine } = this.terminal.session;
    if (this.#latest && now() - this.#latest.at >= SHORTEST_FRAME_MS) this.#keep();
    const isFullScreen = this.#latest !== undefined || engine.state.modes.alternateScreen;
    for (const { screen, serial } of isFullScreen ? engine.frames() : engine.history.frames) {
      if (serial <= this.#serial) continue;
      if (screen.modes.alternateScreen && screen.text() !== '') this.#latest = { screen, at: now() };
      else this.#keep();
    }
    this.#serial = engine.history.serial;
  }

  #keep(): void {
    const text = this.#latest?.screen.text();
    this.#latest = undefined;
    if (text === undefined) return;
    this.#frames.delete(text);
    this.#frames.add(text);
    dropOldest(this.#frames, MOST_FRAMES);
  }
}
