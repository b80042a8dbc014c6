import { required } from '../../../support/collections.js';
import { count } from '../../../support/text.js';
import { byId, onKey } from '../../web/page/dom.js';
import { ThemeSwitch } from '../../web/page/theme-switch.js';
import { applyUpdate, isLive, isRerunOf, type Pane, type Update } from '../live/pane.js';
import { Card } from './card.js';
import { type ConnectionState, listen } from './connection.js';
import { Enlarged } from './enlarged.js';

const WARNINGS: Readonly<Record<ConnectionState, string>> = {
  live: '',
  silent: 'The dashboard does not answer. What you see may be out of date.',
  closed: 'Not connected. Trying again… If the dashboard was restarted, open the new URL that it printed.',
  refused: 'The dashboard was restarted. Open the new URL that it printed.',
};

const GAP_BELOW_HEADER = 12;

const filter = byId('filter') as HTMLInputElement;
const themes = new ThemeSwitch();
const enlarged = new Enlarged();
const cards = new Map<string, Card>();
const changed = new Set<string>();
let connection: ConnectionState = 'live';
let isScheduled = false;

/** Without a connection, a live pane's state is shown as unknown. */
function asKnown(pane: Pane): Pane {
  if (connection === 'live' || !isLive(pane.info)) return pane;
  return { ...pane, info: { ...pane.info, state: 'closed', status: 'unknown: not connected' } };
}

const sortedCards = (): Card[] => [...cards.values()].sort((a, b) => a.rank - b.rank);

function placeCards(): void {
  const grid = byId('panes');
  const focused = document.activeElement;
  let next = grid.firstElementChild;
  for (const { node } of sortedCards()) {
    if (node === next) next = node.nextElementSibling;
    else grid.insertBefore(node, next);
  }
  // An element that is moved loses the focus.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus();
  grid.classList.toggle('many', cards.size > 12);
}

function summarize(): string {
  const shown = [...cards.values()].filter(({ node }) => !node.hidden);
  const total = count(cards.size, 'terminal');
  const inState = (state: string): number => shown.filter(({ node }) => node.dataset.state === state).length;
  const parts = [shown.length < cards.size ? `${shown.length} of ${total}` : total];
  if (connection === 'live') parts.push(`${inState('running')} running`);
  if (inState('failed') > 0) parts.push(`${inState('failed')} failed`);
  return parts.join(', ');
}

/** The enlarged pane is gone. If its test has run again, the pane of that run takes its place. */
function followRerun(): void {
  const old = required(enlarged.info);
  const reruns = [...cards].filter(([, { pane }]) => isRerunOf(old, pane.info));
  const [id] = reruns.find(([, { pane }]) => pane.info.command === old.command) ?? reruns[0] ?? [];
  if (id === undefined) enlarged.noteGone();
  else enlarge(id);
}

function render(): void {
  isScheduled = false;
  for (const id of changed) {
    const card = cards.get(id);
    if (!card) continue;
    const pane = asKnown(card.pane);
    const theme = themes.themeFor(pane.info.theme);
    card.draw(pane, filter.value, theme);
    if (id === enlarged.id) enlarged.update(pane, theme);
  }
  if (enlarged.id && !cards.has(enlarged.id)) followRerun();
  changed.clear();
  placeCards();
  const texts = { summary: summarize(), warning: WARNINGS[connection], 'zoom-warning': WARNINGS[connection] };
  for (const [id, text] of Object.entries(texts)) {
    if (byId(id).textContent !== text) byId(id).textContent = text;
  }
  byId('empty').hidden = cards.size > 0;
  byId('unmatched').hidden = cards.size === 0 || [...cards.values()].some(({ node }) => !node.hidden);
}

function schedule(ids: Iterable<string>): void {
  for (const id of ids) {
    if (cards.has(id)) changed.add(id);
  }
  if (!isScheduled) requestAnimationFrame(render);
  isScheduled = true;
}

function enlarge(id: string): void {
  const pane = asKnown(required(cards.get(id)).pane);
  enlarged.open(id, pane, themes.themeFor(pane.info.theme));
}

function onUpdate(update: Update): void {
  const { id } = update;
  const card = cards.get(id);
  const pane = applyUpdate(card?.pane, update);
  if (!pane) {
    card?.node.remove();
    cards.delete(id);
  } else if (card) {
    card.pane = pane;
  } else {
    cards.set(id, new Card(pane, () => enlarge(id)));
  }
  schedule([id]);
}

function onOpen(): void {
  cards.clear();
  byId('panes').replaceChildren();
  schedule([]);
}

function onState(state: ConnectionState): void {
  if (state === connection) return;
  connection = state;
  schedule(cards.keys());
}

function redrawAndKeepPlace(): void {
  history.replaceState(
    null,
    '',
    `#${new URLSearchParams({ filter: filter.value, theme: themes.node.value }).toString()}`,
  );
  schedule(cards.keys());
}

const place = new URLSearchParams(location.hash.slice(1));
filter.value = place.get('filter') ?? '';
themes.node.value = place.get('theme') ?? 'own';
filter.after(themes.node);
filter.oninput = redrawAndKeepPlace;
themes.node.onchange = redrawAndKeepPlace;
onKey(filter, (key) => {
  const move = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (!move || enlarged.id) return false;
  const shown = sortedCards()
    .map(({ node }) => node)
    .filter((node) => !node.hidden);
  const next = shown[Math.max(shown.findIndex((node) => node === document.activeElement) + move, 0)];
  next?.focus();
  next?.scrollIntoView({ block: 'nearest' });
  return true;
});
const header = required(document.querySelector('header'));
new ResizeObserver(() => {
  document.documentElement.style.scrollPaddingTop = `${header.offsetHeight + GAP_BELOW_HEADER}px`;
}).observe(header);
listen({ onOpen, onUpdate, onState });
