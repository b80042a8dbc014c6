// One pane at full size, with its scrollback. Updates pause while the reader selects text or views the scrollback.
import type { Theme } from '../../../screen/render/theme.js';
import { count } from '../../../support/text.js';
import { byId } from '../../web/page/dom.js';
import { NO_SCROLLBACK, type Pane, type PaneInfo, type Scrollback } from '../live/pane.js';
import { subtitleOf, titleOf } from './card.js';
import { LinesView } from './lines-view.js';

const SCROLLBACK_PAUSE_MS = 100;
/** Scrolling by less than this many pixels does not count as leaving the end. */
const END_TOLERANCE = 20;

async function fetchScrollback(id: string): Promise<Scrollback> {
  const response = await fetch(`scrollback?id=${encodeURIComponent(id)}`);
  return { first: Number(response.headers.get('First-Row')), lines: (await response.json()) as string[] };
}

function setText(id: string, text: string): void {
  const node = byId(id);
  // Setting the same text again would clear a selection in it.
  if (node.textContent !== text) node.textContent = text;
  node.hidden = text === '';
}

export class Enlarged {
  /** The id of the pane that is shown, if any. */
  id: string | undefined;
  readonly #dialog = byId('zoom') as HTMLDialogElement;
  readonly #body = byId('zoom-body');
  readonly #screen = new LinesView('readable');
  readonly #past = new LinesView('readable');
  #latest: { pane: Pane; theme: Theme } | undefined;
  /** The scrollback is fetched separately from the screen. This pair lines up, unless rows were lost. */
  #fitting: { pane: Pane; scrollback: Scrollback } | undefined;
  #isFetching: boolean = false;
  #isScrollbackStale: boolean = false;
  #isPressed: boolean = false;
  /** How far below the top of the screen the reader has scrolled. Undefined while the view is at the end. */
  #place: number | undefined;
  #isBehind: boolean = false;
  #scrollTop: number = 0;

  constructor() {
    byId('zoom-screen').append(this.#screen.node);
    byId('zoom-scrollback').append(this.#past.node);
    this.#dialog.onclose = () => {
      this.id = undefined;
    };
    this.#body.onpointerdown = () => {
      this.#isPressed = true;
    };
    for (const type of ['pointerup', 'pointercancel']) document.addEventListener(type, () => this.#release());
    document.addEventListener('selectionchange', () => this.#catchUp());
    this.#body.onscroll = () => this.#noteScroll();
    byId('zoom-follow').onclick = () => this.#follow();
    new ResizeObserver(() => this.#keepPlace()).observe(byId('zoom-content'));
  }

  get info(): PaneInfo | undefined {
    return this.#latest?.pane.info;
  }

  open(id: string, pane: Pane, theme: Theme): void {
    this.id = id;
    this.#fitting = { pane, scrollback: { first: pane.scrolled, lines: [] } };
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#latest = undefined;
    this.#follow();
    this.update(pane, theme);
  }

  /** The heading is always updated, even while updates to the screen are paused. */
  update(pane: Pane, theme: Theme): void {
    const { info, scrolled } = pane;
    const hasScrolled = scrolled !== this.#latest?.pane.scrolled || info !== this.#latest.pane.info;
    this.#latest = { pane, theme };
    if (scrolled === this.#fitting?.pane.scrolled) this.#fitting.pane = pane;
    this.#dialog.dataset.state = info.state;
    this.#dialog.style.setProperty('--cols', String(info.cols));
    setText('zoom-title', [titleOf(info), subtitleOf(info)].filter(Boolean).join(' · '));
    setText('zoom-state', info.status);
    setText('zoom-message', info.message ?? '');
    this.#draw();
    if (hasScrolled) void this.#refreshScrollback();
  }

  /** Marks the pane as one that the dashboard no longer has. */
  noteGone(): void {
    if (this.#dialog.dataset.state === 'failed' || this.#dialog.dataset.state === 'passed') return;
    this.#dialog.dataset.state = 'lost';
    setText('zoom-state', 'no longer on the dashboard');
  }

  get #isHeld(): boolean {
    const selection = getSelection();
    const hasSelection = selection !== null && !selection.isCollapsed && this.#body.contains(selection.anchorNode);
    return this.#isPressed || (this.#place ?? 0) < -END_TOLERANCE || hasSelection;
  }

  /** The offset of the screen within the scrolling content. */
  get #screenTop(): number {
    const topOf = (id: string): number => byId(id).getBoundingClientRect().top;
    return topOf('zoom-screen') - topOf('zoom-content');
  }

  #release(): void {
    this.#isPressed = false;
    this.#catchUp();
  }

  #follow(): void {
    getSelection()?.removeAllRanges();
    this.#place = undefined;
    this.#draw();
  }

  /** Only an upward scroll counts as the reader leaving the end, since added and removed rows also move the end. */
  #readPlace(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.#body;
    const isAtEnd = scrollHeight - scrollTop - clientHeight < END_TOLERANCE;
    const hasLeftEnd = this.#place !== undefined || scrollTop < this.#scrollTop;
    if (scrollTop !== this.#scrollTop) this.#place = hasLeftEnd && !isAtEnd ? scrollTop - this.#screenTop : undefined;
    this.#scrollTop = scrollTop;
  }

  #noteScroll(): void {
    this.#readPlace();
    this.#catchUp();
  }

  #catchUp(): void {
    if (this.#isBehind) this.#draw();
  }

  #keepPlace(): void {
    if (this.#isHeld) return;
    this.#body.scrollTop = this.#place === undefined ? this.#body.scrollHeight : this.#screenTop + this.#place;
    this.#scrollTop = this.#body.scrollTop;
  }

  #draw(): void {
    // The reader may have scrolled, with the scroll event still to come.
    if (this.#latest) this.#readPlace();
    this.#isBehind = this.#isHeld;
    byId('zoom-follow').style.visibility = this.#isBehind ? 'visible' : 'hidden';
    if (this.#isBehind || !this.#latest || !this.#fitting) return;
    const { theme } = this.#latest;
    const { pane, scrollback } = this.#fitting;
    const { info, scrolled } = pane;
    const first = Math.min(scrollback.first, scrolled);
    const lines = scrollback.lines.slice(0, scrolled - first);
    const missing = scrolled - first - lines.length;
    setText('zoom-earlier', first > 0 ? `${count(first, 'earlier row')} not shown` : '');
    setText('zoom-gap', missing > 0 ? `${count(missing, 'row')} not received` : '');
    byId('zoom-scrollback').hidden = lines.length === 0;
    this.#past.draw({ lines }, info, theme);
    this.#screen.draw(pane, info, theme, info.state === 'running' ? pane.cursor : undefined);
    this.#keepPlace();
  }

  /**
   * `askedFor` is the pane as it was just before the fetch, so the scrollback reaches at least to that pane's screen.
   */
  #takeScrollback(scrollback: Scrollback, askedFor: Pane): void {
    const latest = this.#latest?.pane ?? askedFor;
    const reach = Math.max(scrollback.first + scrollback.lines.length, askedFor.scrolled);
    this.#fitting = { pane: latest.scrolled <= reach ? latest : askedFor, scrollback };
    this.#draw();
  }

  /** Fetches the scrollback, and again after a pause if more has scrolled off meanwhile. */
  async #refreshScrollback(): Promise<void> {
    this.#isScrollbackStale = true;
    if (this.#isFetching) return;
    this.#isFetching = true;
    while (this.#isScrollbackStale && this.id && this.#latest) {
      this.#isScrollbackStale = false;
      const { id } = this;
      const { pane } = this.#latest;
      // If the fetch fails, the earlier scrollback stays, and the page says that it is stale.
      const fetched = await fetchScrollback(id).catch(() => undefined);
      if (id === this.id) this.#takeScrollback(fetched ?? this.#fitting?.scrollback ?? NO_SCROLLBACK, pane);
      await new Promise((resolve) => setTimeout(resolve, SCROLLBACK_PAUSE_MS));
    }
    this.#isFetching = false;
  }
}
