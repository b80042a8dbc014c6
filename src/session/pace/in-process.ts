import type { ComponentScope } from '../../program/streams/component-scope.js';
import type { Session } from '../session.js';
import { ProbedPace } from './probed.js';

/** For a mounted component. All that it does can be seen, so an input resolves only once it has been dealt with. */
export class InProcessPace extends ProbedPace {
  readonly #component: ComponentScope;

  constructor(session: Session, component: ComponentScope) {
    super(session, component);
    this.#component = component;
  }

  override async beforeInput(): Promise<void> {}

  override async afterInput(data: string | Uint8Array | undefined): Promise<void> {
    await super.afterInput(data);
    await this.#component.untilDealtWith();
  }
}
