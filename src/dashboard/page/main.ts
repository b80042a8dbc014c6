import { byId, element, onKey } from '../../review/pages/dom.js';
import { required } from '../../support/required.js';
import { count } from '../../support/text.js';
import { applyUpdate, type Pane, type Update } from '../pane.js';
import { ScreenView } from './screen-view.js';

interface Card {
  pane: Pane;
  readonly node: HTMLButtonElement;
  readonly draw: () => void;
}

const SCROLLBACK_PAUSE_MS = 500;

const filter = byId('filter') as HTMLInputElement;
const zoom = byId('zoom') as HTMLDialogElement;
const zoomView = new ScreenView(byId('zoom-screen'));
const cards = new Map<string, Card>();
const stale = new Set<string>();
let zoomed: string | undefined;
let isConnected = false;
let isScheduled = false;
let isFollowing = false;
let isScrollbackStale = false;

/** Fetches the scrollback of the enlarged pane, and again after a pause if its screen has changed meanwhile. */
async function followScrollback(): Promise<void> {
  isScrollbackStale = true;
  if (isFollowing) return;
  isFollowing = true;
  while (isScrollbackStale && zoomed) {
    isScrollbackStale = false;
    const id = zoomed;
    // Without a connection there is no scrollback, and the summary already says so.
    const lines = await fetch(`scrollback?id=${encodeURIComponent(id)}`)
      .then((response) => response.json() as Promise<string[]>)
      .catch(() => []);
    const pane = cards.get(id)?.pane;
    const body = byId('zoom-body');
    if (zoomed !== id || !pane) continue;
    const isAtEnd =
      !byId('zoom-scrollback').hasChildNodes() || body.scrollHeight - body.scrollTop - body.clientHeight < 20;
    byId('zoom-scrollback').replaceChildren();
    if (lines.length > 0) {
      new ScreenView(byId('zoom-scrollback')).draw({
        ...pane,
        lines,
        info: { ...pane.info, rows: lines.length, state: 'closed' },
      });
    }
    if (isAtEnd) body.scrollTop = body.scrollHeight;
    await new Promise((resolve) => setTimeout(resolve, SCROLLBACK_PAUSE_MS));
  }
  isFollowing = false;
}

function enlarge(id: string): void {
  const { pane } = required(cards.get(id));
  zoomed = id;
  byId('zoom-title').textContent = [pane.info.command, pane.info.test].filter(Boolean).join(' · ');
  byId('zoom-scrollback').replaceChildren();
  zoomView.draw(pane);
  zoom.showModal();
  void followScrollback();
}

function createCard(id: string, pane: Pane): Card {
  const command = element('strong', { className: 'cut' });
  const state = element('small', { className: 'state' });
  const test = element('small', { className: 'cut faint' });
  const size = element('small', { className: 'faint' });
  const screen = element('span');
  const view = new ScreenView(screen);
  const about = [
    element('span', { className: 'about' }, command, state),
    element('span', { className: 'about' }, test, size),
  ];
  const node = element('button', { className: 'pane', onclick: () => enlarge(id) }, ...about, screen);
  const draw = (): void => {
    const { info } = card.pane;
    command.textContent = info.command;
    state.textContent = info.status;
    test.textContent = [info.test, info.title].filter(Boolean).join(' · ');
    size.textContent = `${info.cols}×${info.rows}`;
    node.dataset.state = info.state;
    node.title = [info.command, test.textContent, info.status].filter(Boolean).join('\n');
    node.ariaLabel = node.title;
    node.hidden = !node.title.toLowerCase().includes(filter.value.toLowerCase());
    if (!node.hidden) view.draw(card.pane);
  };
  const card = { pane, node, draw };
  byId('panes').append(node);
  return card;
}

function render(): void {
  isScheduled = false;
  for (const id of stale) cards.get(id)?.draw();
  const zoomedCard = zoomed && stale.has(zoomed) ? cards.get(zoomed) : undefined;
  if (zoomedCard) {
    zoomView.draw(zoomedCard.pane);
    void followScrollback();
  }
  stale.clear();
  const running = [...cards.values()].filter(({ pane }) => pane.info.state === 'running').length;
  const summary = isConnected ? `${count(cards.size, 'terminal')}, ${running} running` : 'Not connected. Trying again…';
  if (byId('summary').textContent !== summary) byId('summary').textContent = summary;
  byId('empty').hidden = cards.size > 0;
  byId('unmatched').hidden = cards.size === 0 || [...cards.values()].some(({ node }) => !node.hidden);
  byId('panes').classList.toggle('many', cards.size > 12);
}

function schedule(ids: Iterable<string>): void {
  for (const id of ids) if (cards.has(id)) stale.add(id);
  if (!isScheduled) requestAnimationFrame(render);
  isScheduled = true;
}

function receive(update: Update): void {
  const card = cards.get(update.id);
  const pane = applyUpdate(card?.pane, update);
  if (!pane) {
    card?.node.remove();
    cards.delete(update.id);
  } else if (card) {
    card.pane = pane;
  } else {
    cards.set(update.id, createCard(update.id, pane));
  }
  schedule([update.id]);
}

function listen(): void {
  const events = new EventSource('events');
  events.onmessage = ({ data }: MessageEvent<string>) => receive(JSON.parse(data) as Update);
  events.onopen = () => {
    // The server starts each connection with every pane in full.
    isConnected = true;
    cards.clear();
    byId('panes').replaceChildren();
    schedule([]);
  };
  events.onerror = () => {
    isConnected = false;
    schedule([]);
    if (events.readyState === EventSource.CLOSED) setTimeout(listen, 5000);
  };
}

filter.oninput = () => schedule(cards.keys());
zoom.onclose = () => {
  zoomed = undefined;
};
onKey(filter, (key) => {
  const move = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (!move || zoom.open) return false;
  const shown = [...cards.values()].map(({ node }) => node).filter((node) => !node.hidden);
  shown[Math.max(shown.findIndex((node) => node === document.activeElement) + move, 0)]?.focus();
  return true;
});
listen();
