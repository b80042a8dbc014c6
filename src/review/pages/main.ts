import { required } from '../../support/required.js';
import type { Entry, Review } from '../review.js';
import { byId, element, onKey } from './dom.js';
import { renderPair, VIEWS } from './pair-view.js';
import { TimelineView } from './timeline-view.js';

const review = JSON.parse(byId('data').textContent) as Review;
const filter = byId('filter') as HTMLInputElement;
let selected: Entry | undefined;
let view = 0;
let drawPair = (): void => {};
let timelines: TimelineView[] = [];

const buttons = new Map(
  review.entries.map((entry) => [
    entry,
    element(
      'button',
      { onclick: () => select(entry), title: entry.title },
      element(
        'span',
        { className: `status ${entry.status}` },
        entry.status,
        entry.status === 'changed' && entry.pairs.length > 1 ? ` × ${entry.pairs.length}` : '',
      ),
      element('span', { className: 'cut' }, entry.title),
      element('small', { className: 'cut faint' }, entry.file),
    ),
  ]),
);

const buttonOf = (entry: Entry): HTMLButtonElement => required(buttons.get(entry));

const listed = (): Entry[] => review.entries.filter((entry) => !buttonOf(entry).hidden);

function setView(index: number): void {
  view = index;
  drawPair();
}

function pairSection({ pairs }: Entry): Node {
  const choice = element(
    'select',
    { ariaLabel: 'Screen', hidden: pairs.length < 2 },
    ...pairs.map(({ title }) => element('option', {}, title)),
  );
  const views = VIEWS.map((name, index) => element('button', { onclick: () => setView(index) }, name));
  const body = element('div');
  drawPair = () => {
    const pair = pairs[choice.selectedIndex];
    for (const [index, button] of views.entries()) {
      Object.assign(button, { ariaPressed: String(index === view), hidden: !pair?.before || !pair.after });
    }
    body.replaceChildren(...(pair ? renderPair(pair, view, review.labels) : []));
  };
  choice.onchange = drawPair;
  drawPair();
  return element('section', { className: 'pair' }, element('div', { className: 'bar' }, ...views, choice), body);
}

function select(entry: Entry | undefined): void {
  if (selected) buttonOf(selected).ariaCurrent = 'false';
  selected = entry;
  timelines = entry?.timelines.map((timeline) => new TimelineView(timeline)) ?? [];
  if (!entry) return byId('entry').replaceChildren(element('p', { className: 'faint' }, 'Nothing to show.'));
  buttonOf(entry).ariaCurrent = 'true';
  buttonOf(entry).scrollIntoView({ block: 'nearest' });
  const [headline = ''] = entry.message.split('\n\n');
  const rest = element(
    'details',
    { hidden: headline === entry.message },
    element('summary', {}, 'The whole message'),
    element('pre', {}, entry.message),
  );
  const heading = [
    element('h2', {}, entry.title),
    element('div', { className: 'faint' }, entry.file),
    element('pre', { hidden: !headline }, headline),
  ];
  byId('entry').replaceChildren(...heading, pairSection(entry), rest, ...timelines.map(({ node }) => node));
}

filter.oninput = () => {
  const wanted = filter.value.toLowerCase();
  for (const [{ title, file, status, message, pairs }, button] of buttons) {
    button.hidden = ![title, file, status, message, ...pairs.map((pair) => pair.title)].some((text) =>
      text.toLowerCase().includes(wanted),
    );
  }
  if (!selected || buttonOf(selected).hidden) select(listed()[0]);
};

onKey(filter, (key) => {
  const move = { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1 }[key];
  const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (move) select(listed()[listed().findIndex((entry) => entry === selected) + move] ?? selected);
  else if (step) (timelines.find(({ node }) => node.contains(document.activeElement)) ?? timelines[0])?.step(step);
  else if (/^[123]$/.test(key)) setView(Number(key) - 1);
  else return false;
  return true;
});

matchMedia('(prefers-color-scheme: dark)').onchange = () => drawPair();
document.title = review.title;
required(document.querySelector('h1')).textContent = review.title;
Object.assign(byId('problems'), { textContent: review.problems.join('\n'), hidden: review.problems.length === 0 });
for (const button of buttons.values()) byId('list').append(button);
select(review.entries[0]);
