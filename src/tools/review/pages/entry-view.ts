// The main part of the review page: one change, failure or trace.
import type { Entry, Pair, Review } from '../review.js';
import { element } from '../../web/page/dom.js';
import { ChangeStops } from './change-stops.js';
import { renderPair, VIEWS } from './pair-view.js';
import { savePlace, type Place } from './place.js';
import type { ThemeSwitch } from '../../web/page/theme-switch.js';
import { TimelineView } from './timeline-view.js';

/** What all entries share. Their views keep `place` up to date. */
export interface Setting {
  readonly labels: Review['labels'];
  readonly pixels: Review['pixels'];
  readonly place: Place;
  readonly themes: ThemeSwitch;
}

function titleOfTerminal(name: string, index: number, total: number): string {
  const terminal = total > 1 ? `Terminal ${index + 1} of ${total}` : 'Terminal';
  return name ? `${terminal}: ${name}` : terminal;
}

const PROGRAM_ENDED = /^Program: .* \(((?:exited with|was ended by) [^()]*)\)$/m;

/** The first paragraph of a message, and how the program ended, which is often the cause. */
function gistOf(message: string): string {
  const first = message.split('\n\n', 1).join();
  const ending = PROGRAM_ENDED.exec(message)?.[1];
  return ending && !first.includes(ending) ? `${first}\nThe program ${ending}.` : first;
}

/** The headline above a pair is that pair's own message. If the test caught that failure, the headline says so. */
function headlineOf(message: string, pair: Pair | undefined): string {
  if (!pair?.message) return gistOf(message);
  if (message.includes(pair.message)) return gistOf(pair.message);
  return `${gistOf(message)}\n\nShown below is an earlier failure, which the test caught: ${pair.title}`;
}

export class EntryView {
  readonly nodes: readonly Node[];
  stops = new ChangeStops();
  readonly #entry: Entry;
  readonly #setting: Setting;
  readonly #headline = element('pre', { className: 'headline' });
  readonly #choice = element('select', { ariaLabel: 'Screen' });
  readonly #viewButtons = VIEWS.map((name, index) => element('button', { onclick: () => this.setView(index) }, name));
  readonly #pair = element('div');
  readonly #timelines: readonly TimelineView[];

  constructor(entry: Entry, setting: Setting) {
    const { title, file, message, pairs, timelines } = entry;
    this.#entry = entry;
    this.#setting = setting;
    this.#timelines = timelines.map(
      (timeline, index) =>
        new TimelineView(timeline, titleOfTerminal(timeline.name, index, timelines.length), () => this.#saveFrames()),
    );
    for (const pair of pairs) this.#choice.append(element('option', {}, pair.title));
    this.#choice.hidden = pairs.length < 2;
    this.#choice.onchange = () => {
      setting.place.pair = this.#choice.selectedIndex;
      this.#drawPair();
    };
    // If there is no expected screen, only the message explains the failure, so it starts open.
    const whole = element(
      'details',
      { hidden: !message.includes('\n\n'), open: !pairs.some(({ before }) => before) },
      element('summary', {}, 'The whole message'),
      element('pre', {}, message),
    );
    const bar = element('div', { className: 'bar' }, ...this.#viewButtons, this.#choice);
    this.nodes = [
      element('h2', {}, title),
      element('div', { className: 'faint' }, file),
      this.#headline,
      element('section', { className: 'pair' }, bar, this.#pair),
      whole,
      ...this.#timelines.map(({ node }) => node),
    ];
  }

  /** The timeline that receives key presses. */
  get activeTimeline(): TimelineView | undefined {
    return this.#timelines.find(({ node }) => node.contains(document.activeElement)) ?? this.#timelines[0];
  }

  /** Call this once the nodes are on the page, and again when the theme or the place has changed. */
  draw(): void {
    const { place, themes } = this.#setting;
    const frames = place.frames.split(',');
    for (const [index, view] of this.#timelines.entries()) {
      view.restore(frames[index], themes.themeFor(this.#entry.timelines[index]?.theme));
    }
    this.#drawPair();
  }

  setView(index: number): void {
    this.#setting.place.view = index;
    this.#drawPair();
  }

  #saveFrames(): void {
    this.#setting.place.frames = this.#timelines.map(({ place }) => place).join();
    savePlace(this.#setting.place);
  }

  #drawPair(): void {
    const { labels, pixels, place, themes } = this.#setting;
    const { pairs, message, timelines } = this.#entry;
    if (place.pair >= pairs.length) place.pair = 0;
    const pair = pairs[place.pair];
    this.#choice.selectedIndex = place.pair;
    const headline = headlineOf(message, pair);
    Object.assign(this.#headline, { textContent: headline, hidden: headline === '' });
    for (const [index, button] of this.#viewButtons.entries()) {
      Object.assign(button, { ariaPressed: String(index === place.view), hidden: !pair?.before || !pair.after });
    }
    const theme = themes.themeFor(pair?.theme ?? timelines[0]?.theme);
    const tracedImages = timelines.flatMap((timeline) => timeline.images);
    this.stops = new ChangeStops();
    const setting = { view: place.view, theme, labels, pixels, tracedImages, stops: this.stops };
    this.#pair.replaceChildren(...(pair ? renderPair(pair, setting) : []));
    // The screens are sized only after the browser has reported the space available to them.
    requestAnimationFrame(() => requestAnimationFrame(() => setting.stops.revealFirst()));
    savePlace(place);
  }
}
