import { ESCAPE, TYPING_GAP_MS } from '../../session/pace/pace.js';
import type { PacedSession } from '../../session/pace/paced-session.js';
import { ProbedPace } from '../../session/pace/probed.js';
import type { ComponentScope } from './component-scope.js';

/** For a mounted component. All that it does can be seen, so an input resolves only once it has been dealt with. */
export class InProcessPace extends ProbedPace {
  readonly #session: PacedSession;
  readonly #component: ComponentScope;

  constructor(session: PacedSession, component: ComponentScope) {
    super(session, component);
    this.#session = session;
    this.#component = component;
  }

  override async beforeInput(): Promise<void> {}

  /**
   * The next key of a call overtakes a debounce, as a typist's does. Each write of a component is a screen of its own,
   * so only what shows while Escape is held is looked back at.
   */
  override async afterInput(data: string | Uint8Array | undefined): Promise<void> {
    if (data !== ESCAPE) return this.#component.untilDealtWith(TYPING_GAP_MS);
    await this.#component.untilDealtWith();
    this.#session.lastKey.noteRead(this.#session.moment());
    await super.afterInput(data);
    await this.#component.untilDealtWith();
  }

  override async untilAnswered(): Promise<void> {
    if (!this.#component.hasBacklog) return;
    await this.#component.untilDealtWith();
    this.#session.assertNoFault();
  }
}
