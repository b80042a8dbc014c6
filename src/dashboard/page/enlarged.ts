// One pane at full size, with its scrollback. It holds still while the reader selects text or has scrolled up.
import type { Theme } from '../../screen/render/theme.js';
import { byId } from '../../web/page/dom.js';
import { count } from '../../support/text.js';
import { NO_SCROLLBACK, type Pane, type Scrollback } from '../../observe/live/pane.js';
import { subtitleOf } from './card.js';
import { LinesView } from './lines-view.js';

const SCROLLBACK_PAUSE_MS = 250;
/** Scrolling by less than this many pixels does not count as leaving the end. */
const END_TOLERANCE = 20;

async function fetchScrollback(id: string): Promise<Scrollback> {
  const response = await fetch(`scrollback?id=${encodeURIComponent(id)}`);
  return { first: Number(response.headers.get('First-Row')), lines: (await response.json()) as string[] };
}

function setText(id: string, text: string): void {
  const node = byId(id);
  // Setting the same text again would undo a selection in it.
  if (node.textContent !== text) node.textContent = text;
  node.hidden = text === '';
}

export class Enlarged {
  /** The pane that is shown, if any is. */
  id: string | undefined;
  readonly #dialog = byId('zoom') as HTMLDialogElement;
  readonly #body = byId('zoom-body');
  readonly #screen = new LinesView('readable');
  readonly #past = new LinesView('readable');
  #latest: { pane: Pane; theme: Theme } | undefined;
  #scrollback: Scrollback = NO_SCROLLBACK;
  #isFetching: boolean = false;
  #isScrollbackStale: boolean = false;
  #isPressed: boolean = false;
  #hasScrolledUp: boolean = false;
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
    new ResizeObserver(() => this.#keepAtEnd()).observe(byId('zoom-content'));
  }

  open(id: string, pane: Pane, theme: Theme): void {
    this.id = id;
    this.#scrollback = NO_SCROLLBACK;
    this.#dialog.showModal();
    this.#latest = undefined;
    this.#follow();
    this.update(pane, theme);
  }

  /** The heading is always up to date, even while the screen holds still. */
  update(pane: Pane, theme: Theme): void {
    const { info, scrolled } = pane;
    const hasScrolled = scrolled !== this.#latest?.pane.scrolled || info !== this.#latest.pane.info;
    this.#latest = { pane, theme };
    this.#dialog.dataset.state = info.state;
    this.#dialog.style.setProperty('--cols', String(info.cols));
    setText('zoom-title', [info.command, subtitleOf(info)].filter(Boolean).join(' · '));
    setText('zoom-state', info.status);
    setText('zoom-message', info.message ?? '');
    this.#draw();
    if (hasScrolled) void this.#refreshScrollback();
  }

  /** For a pane that the dashboard no longer has. */
  noteGone(): void {
    if (this.#dialog.dataset.state === 'failed' || this.#dialog.dataset.state === 'passed') return;
    this.#dialog.dataset.state = 'lost';
    setText('zoom-state', 'no longer on the dashboard');
  }

  get #isHeld(): boolean {
    const selection = getSelection();
    const hasSelection = selection !== null && !selection.isCollapsed && this.#body.contains(selection.anchorNode);
    return this.#isPressed || this.#hasScrolledUp || hasSelection;
  }

  #release(): void {
    this.#isPressed = false;
    this.#catchUp();
  }

  #follow(): void {
    getSelection()?.removeAllRanges();
    this.#hasScrolledUp = false;
    this.#draw();
  }

  /** Only a move upward counts as the reader's, since rows that come and go move the end too. */
  #noteScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.#body;
    const isAtEnd = scrollHeight - scrollTop - clientHeight < END_TOLERANCE;
    this.#hasScrolledUp = !isAtEnd && (this.#hasScrolledUp || scrollTop < this.#scrollTop);
    this.#scrollTop = scrollTop;
    this.#catchUp();
  }

  #catchUp(): void {
    if (this.#isBehind) this.#draw();
  }

  #keepAtEnd(): void {
    if (this.#isHeld) return;
    this.#body.scrollTop = this.#body.scrollHeight;
    this.#scrollTop = this.#body.scrollTop;
  }

  #draw(): void {
    // A scroll may have happened whose event is still to come.
    if (this.#body.scrollTop < this.#scrollTop - END_TOLERANCE && this.#latest) this.#hasScrolledUp = true;
    this.#isBehind = this.#isHeld;
    byId('zoom-follow').style.visibility = this.#isBehind ? 'visible' : 'hidden';
    if (this.#isBehind || !this.#latest) return;
    const { pane, theme } = this.#latest;
    const { info, scrolled } = pane;
    // The scrollback and the screen come by different ways, so either may be ahead.
    const first = Math.min(this.#scrollback.first, scrolled);
    const lines = this.#scrollback.lines.slice(0, scrolled - first);
    const missing = scrolled - first - lines.length;
    setText('zoom-earlier', first > 0 ? `${count(first, 'earlier row')} not shown` : '');
    setText('zoom-gap', missing > 0 ? `${count(missing, 'row')} not received` : '');
    byId('zoom-scrollback').hidden = lines.length === 0;
    this.#past.draw({ lines }, info, theme);
    this.#screen.draw(pane, info, theme, info.state === 'running' ? pane.cursor : undefined);
    this.#keepAtEnd();
  }

  /** Fetches the scrollback, and again after a pause if more has scrolled off meanwhile. */
  async #refreshScrollback(): Promise<void> {
    this.#isScrollbackStale = true;
    if (this.#isFetching) return;
    this.#isFetching = true;
    while (this.#isScrollbackStale && this.id) {
      this.#isScrollbackStale = false;
      const { id } = this;
      // Without a connection, what has come so far stays, and the page says that it is stale.
      const scrollback = await fetchScrollback(id).catch(() => undefined);
      if (scrollback && id === this.id) {
        this.#scrollback = scrollback;
        this.#draw();
      }
      await new Promise((resolve) => setTimeout(resolve, SCROLLBACK_PAUSE_MS));
    }
    this.#isFetching = false;
  }
}
