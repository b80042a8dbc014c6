import { ESCAPE, TYPING_GAP_MS } from '../../session/pace/pace.js';
import type { PacedSession } from '../../session/pace/paced-session.js';
import { ProbedPace } from '../../session/pace/probed.js';
import type { ComponentScope } from './component-scope.js';

/** The pace of a mounted component. All its work can be observed, so an input resolves only once it is handled. */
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
   * The next key of a call arrives before a debounce fires, as a typist's would. Each write by a component is a
   * separate screen, so only the screen shown while Escape is held is recorded for later checks.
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
