import type { Theme } from '../../../screen/render/theme.js';
import { element, matchesFilter } from '../../web/page/dom.js';
import type { Pane, PaneInfo } from '../live/pane.js';
import { LinesView } from './lines-view.js';

const RANKS: readonly PaneInfo['state'][] = ['failed', 'lost', 'silent'];

export const titleOf = ({ test, command }: PaneInfo): string => test || command;

export const subtitleOf = ({ test, command, file, title }: PaneInfo): string =>
  [test && command, file === test ? '' : file, title].filter(Boolean).join(' · ');

/** One terminal in the grid. */
export class Card {
  pane: Pane;
  readonly node: HTMLButtonElement;
  readonly #title = element('strong', { className: 'cut' });
  readonly #state = element('small', { className: 'state cut' });
  readonly #subtitle = element('small', { className: 'cut faint' });
  readonly #size = element('small', { className: 'faint' });
  readonly #message = element('small', { className: 'cut message' });
  readonly #view = new LinesView('thumbnail');

  constructor(pane: Pane, onclick: () => void) {
    this.pane = pane;
    const about = [
      element('span', { className: 'about' }, this.#title, this.#state),
      element('span', { className: 'about' }, this.#subtitle, this.#size),
    ];
    this.node = element('button', { className: 'pane', onclick }, ...about, this.#message, this.#view.node);
  }

  /** The sort order. Cards with a lower rank come first. */
  get rank(): number {
    const rank = RANKS.indexOf(this.pane.info.state);
    return rank < 0 ? RANKS.length : rank;
  }

  /** `pane` is the pane as the page should show it, which may differ from `this.pane`. */
  draw(pane: Pane, filter: string, theme: Theme): void {
    const { info, cursor } = pane;
    const { status, state, message } = info;
    const title = titleOf(info);
    const subtitle = subtitleOf(info);
    this.#title.textContent = title;
    this.#state.textContent = status;
    this.#subtitle.textContent = subtitle;
    this.#size.textContent = `${info.cols}×${info.rows}`;
    this.#message.textContent = message.split('\n\n', 2).join(': ');
    this.node.dataset.state = state;
    this.node.title = [title, subtitle, status].filter(Boolean).join('\n');
    this.node.ariaLabel = this.node.title;
    this.node.hidden = !matchesFilter(filter, [title, subtitle, status, state]);
    if (!this.node.hidden) this.#view.draw(pane, info, theme, state === 'running' ? cursor : undefined);
  }
}
