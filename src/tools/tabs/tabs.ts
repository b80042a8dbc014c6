import { rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import '../../addons/time/timing.js';
import { unstorableIn } from '../../goldens/secret-in-golden.js';
import { OUTER_TERMINAL } from '../../process/surroundings/environment.js';
import { resolveProfile, variablesOf } from '../../screen/terminal-profile.js';
import { TERMINAL_RULES, type TerminalOptions } from '../../session/state/options.js';
import { programOf } from '../../session/subjects/subject.js';
import { waitForPause } from '../../session/waiting/wait.js';
import { assertString, checkOptions, listOf, rule } from '../../support/validate.js';
import { SHELL_NAMES } from '../../terminal/shell-setup.js';
import { spawnShell } from '../../terminal/shell.js';
import { spawnTerminal } from '../../terminal/spawn.js';
import type { Terminal } from '../../terminal/terminal.js';
import type { Opening } from './messages.js';
import { unknownTab } from './protocol.js';
import { Tab } from './tab.js';

/** How long `open` waits for a program to finish its first paint, so that the next command's keys are not lost. */
const FIRST_PAINT_TIMEOUT_MS = 3000;

const assertTabName = rule(
  'up to 64 letters, digits, dots, dashes or underscores',
  (value) => typeof value === 'string' && /^[\p{L}\p{N}_.-]{1,64}$/u.test(value),
);

async function spawnFor(opening: Opening): Promise<Terminal> {
  const { command = [], env, cols, rows, colors, terminalType, fastForward, clock, seed } = opening;
  listOf(assertString)(command, 'The command');
  const asked: TerminalOptions = { env, cols, rows, colors, terminalType, fastForward, clock, seed };
  const given = checkOptions(asked, TERMINAL_RULES, 'open');
  const ours = variablesOf(resolveProfile(given));
  const kept = Object.entries(given.env ?? {}).filter(([name]) => !OUTER_TERMINAL.test(name) && !(name in ours));
  const options: TerminalOptions = {
    ...given,
    env: { TZ: undefined, NODE_OPTIONS: undefined, ...Object.fromEntries(kept) },
    timeout: 30_000,
    isolateHome: false,
    secrets: unstorableIn(env ?? {}).map(({ value }) => value),
  };
  const [program, ...args] = command;
  if (program === undefined) {
    const shell = SHELL_NAMES.find((name) => name === basename(env?.SHELL ?? ''));
    return shell ? spawnShell(shell, options) : spawnShell('bash', options).catch(() => spawnShell('sh', options));
  }
  const terminal = await spawnTerminal(program, args, options);
  await waitForPause(programOf(terminal.session), { timeout: FIRST_PAINT_TIMEOUT_MS });
  // A command that has already exited is treated as if `runCommand` had run it.
  if (terminal.exit) terminal.session.noteExitAwaited();
  return terminal;
}

/** The tabs of one workspace. */
export class Tabs {
  readonly #tabs = new Map<string, Tab>();
  readonly #listFile: string;
  /** One queue for each tab name, so that changes to a tab run one after another. */
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(listFile: string) {
    this.#listFile = listFile;
  }

  get isEmpty(): boolean {
    return this.#tabs.size + this.#queues.size === 0;
  }

  list(): Tab[] {
    return [...this.#tabs.values()];
  }

  async get(name: string): Promise<Tab> {
    await this.#queues.get(name);
    const tab = this.#tabs.get(name);
    if (!tab) throw unknownTab(String(name), [...this.#tabs.keys()]);
    return tab;
  }

  /** The tab that a request names. If the tab is missing, or `isSpent` returns true, a new one is started. */
  ensure(request: Opening, isSpent: (tab: Tab) => boolean): Promise<{ tab: Tab; created: boolean }> {
    assertTabName(request.tab, "A tab's name");
    const name = request.tab;
    return this.#inTurn(name, async () => {
      const old = this.#tabs.get(name);
      if (old && !isSpent(old)) return { tab: old, created: false };
      const tab = new Tab(name, await spawnFor(request));
      this.#tabs.set(name, tab);
      await old?.terminal.session.close();
      return { tab, created: true };
    });
  }

  async close(name: string): Promise<void> {
    const tab = await this.get(name);
    await this.#inTurn(tab.name, async () => {
      await tab.terminal.session.close();
      if (this.#tabs.get(tab.name) === tab) this.#tabs.delete(tab.name);
    });
  }

  async closeAll(): Promise<void> {
    await Promise.all(this.#queues.values());
    await Promise.all(this.list().map((tab) => tab.terminal.session.close()));
  }

  #inTurn<T>(name: string, change: () => Promise<T>): Promise<T> {
    const result = (this.#queues.get(name) ?? Promise.resolve()).then(change).finally(() => {
      if (this.#queues.get(name) === done) this.#queues.delete(name);
      if (this.#tabs.size > 0) writeFileSync(this.#listFile, [...this.#tabs.keys()].join(', '));
      else rmSync(this.#listFile, { force: true });
    });
    const done = result.catch(() => {});
    this.#queues.set(name, done);
    return result;
  }
}
