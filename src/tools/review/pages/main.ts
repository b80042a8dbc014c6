import { itemAt, required } from '../../../support/collections.js';
import { byId, element, onKey } from '../../web/page/dom.js';
import { ThemeSwitch } from '../../web/page/theme-switch.js';
import type { Entry, Review } from '../review.js';
import { EntryView } from './entry-view.js';
import { matchingPair } from './filter.js';
import { readPlace, savePlace } from './place.js';

const review = JSON.parse(byId('data').textContent) as Review;
const filter = byId('filter') as HTMLInputElement;
const place = readPlace();
const themes = new ThemeSwitch();
const buttons = review.entries.map(createButton);
let shown: EntryView | undefined;

function createButton({ title, file, status, pairs }: Entry, index: number): HTMLButtonElement {
  const times = status !== 'failed' && pairs.length > 1 ? ` × ${pairs.length}` : '';
  return element(
    'button',
    { onclick: () => select(index), title },
    element('span', { className: `status ${status}` }, status, times),
    element('span', { className: 'cut' }, title),
    element('small', { className: 'cut faint' }, file),
  );
}

const listed = (): number[] => buttons.flatMap((button, index) => (button.hidden ? [] : [index]));

function showEntry(): void {
  for (const [index, button] of buttons.entries()) button.ariaCurrent = String(index === place.entry);
  const button = buttons[place.entry];
  if (!button || button.hidden) {
    shown = undefined;
    byId('entry').replaceChildren(element('p', { className: 'faint' }, 'Nothing to show.'));
    return savePlace(place);
  }
  button.scrollIntoView({ block: 'nearest' });
  shown = new EntryView(itemAt(review.entries, place.entry), {
    labels: review.labels,
    pixels: review.pixels,
    place,
    themes,
  });
  byId('entry').replaceChildren(...shown.nodes);
  required(document.querySelector('main')).scrollTop = 0;
  shown.draw();
}

function select(index: number): void {
  const entry = review.entries[index];
  if (index !== place.entry) place.frames = '';
  place.entry = index;
  place.pair = entry ? Math.max(matchingPair(entry, place.filter), 0) : 0;
  showEntry();
}

function applyFilter(): void {
  for (const [index, entry] of review.entries.entries()) {
    itemAt(buttons, index).hidden = matchingPair(entry, place.filter) < 0;
  }
}

function moveBy(entries: number): void {
  const indexes = listed();
  const next = indexes[indexes.indexOf(place.entry) + entries];
  if (next !== undefined) select(next);
}

function toggleList(): void {
  document.body.classList.toggle('wide');
}

const KEYS: Readonly<Record<string, () => void>> = {
  j: () => moveBy(1),
  k: () => moveBy(-1),
  n: () => shown?.stops.moveBy(1),
  p: () => shown?.stops.moveBy(-1),
  ArrowDown: () => (shown?.activeTimeline ? shown.activeTimeline.moveByStep(1) : moveBy(1)),
  ArrowUp: () => (shown?.activeTimeline ? shown.activeTimeline.moveByStep(-1) : moveBy(-1)),
  ArrowRight: () => shown?.activeTimeline?.moveByFrame(1),
  ArrowLeft: () => shown?.activeTimeline?.moveByFrame(-1),
  1: () => shown?.setView(0),
  2: () => shown?.setView(1),
  3: () => shown?.setView(2),
  w: toggleList,
};

onKey(filter, (key) => {
  KEYS[key]?.();
  return key in KEYS;
});
filter.oninput = () => {
  place.filter = filter.value;
  applyFilter();
  select(listed().includes(place.entry) ? place.entry : (listed()[0] ?? place.entry));
};
themes.node.onchange = () => {
  place.theme = themes.node.value;
  shown?.draw();
};
addEventListener('resize', () => shown?.stops.fit());
byId('widen').onclick = toggleList;

document.title = review.title;
required(document.querySelector('h1')).textContent = review.title;
Object.assign(byId('problems'), { textContent: review.problems.join('\n'), hidden: review.problems.length === 0 });
for (const button of buttons) byId('list').append(button);
byId('tools').append(themes.node);
// A single trace has no use for the list.
if (review.entries.every(({ status }) => status === 'trace') && buttons.length === 1) toggleList();
filter.value = place.filter;
themes.node.value = place.theme;
applyFilter();
showEntry();
