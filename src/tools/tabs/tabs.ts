import { rule } from '../../support/validate.js';
import type { Opening } from './messages.js';
import { unknownTab } from './protocol.js';
import { startProgram } from './start.js';
import { Tab } from './tab.js';

const assertTabName = rule(
  'up to 64 letters, digits, dots, dashes or underscores',
  (value) => typeof value === 'string' && /^[\p{L}\p{N}_.-]{1,64}$/u.test(value),
);

/** The tabs of one workspace. */
export class Tabs {
  readonly #tabs = new Map<string, Tab>();
  readonly #onChange: (names: readonly string[]) => void;
  /** One queue for each tab name, so that changes to a tab run one after another. */
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(onChange: (names: readonly string[]) => void = () => {}) {
    this.#onChange = onChange;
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

  /**
   * The tab that a request names. If the tab is missing, or `isSpent` returns true, a new one is started.
   * `old` is the tab that had the name before.
   */
  ensure(request: Opening, isSpent: (tab: Tab) => boolean): Promise<{ tab: Tab; old: Tab | undefined }> {
    assertTabName(request.tab, "A tab's name");
    const name = request.tab;
    return this.#inTurn(name, async () => {
      const old = this.#tabs.get(name);
      if (old && !isSpent(old)) return { tab: old, old };
      const openedAt = Date.now();
      const tab = new Tab(request, await startProgram(request), openedAt);
      this.#tabs.set(name, tab);
      await old?.terminal.session.close();
      return { tab, old };
    });
  }

  /** `beforeClose` has the tab to itself. */
  close(tab: Tab, beforeClose: () => Promise<void>): Promise<void> {
    return this.#inTurn(tab.name, async () => {
      await beforeClose().finally(() => tab.terminal.session.close());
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
      this.#onChange([...this.#tabs.keys()]);
    });
    const done = result.catch(() => {});
    this.#queues.set(name, done);
    return result;
  }
}
