import { rowFromStyledLine } from '../../golden/styled-line.js';
import { toSvg } from '../../render/svg.js';
import { itemAt } from '../../support/required.js';
import type { Timeline } from '../../trace/timeline.js';
import { element, picture } from './dom.js';

/** The frames of a terminal beside its inputs. It opens at the last frame. */
export class TimelineView {
  readonly node: HTMLElement;
  readonly #timeline: Timeline;
  readonly #screen = element('figure');
  readonly #position = element('span', { className: 'faint position' });
  readonly #slider: HTMLInputElement;
  readonly #events: HTMLButtonElement[];

  constructor(timeline: Timeline) {
    this.#timeline = timeline;
    this.#slider = element('input', {
      type: 'range',
      min: '0',
      max: String(timeline.frames.length - 1),
      ariaLabel: 'Frame',
    });
    this.#slider.oninput = () => this.#show(Number(this.#slider.value));
    this.#events = timeline.marks.map(({ time, label, frame }) => {
      const className = label.startsWith('FAILED') ? 'cut failed' : 'cut';
      return element(
        'button',
        { className, title: label, onclick: () => this.#show(frame) },
        element('span', { className: 'faint' }, `${time.toFixed(3)} `),
        label,
      );
    });
    const step = (text: string, ariaLabel: string, by: number): Node =>
      element('button', { ariaLabel, onclick: () => this.step(by) }, text);
    this.node = element(
      'section',
      { className: 'timeline' },
      element('h3', {}, 'Timeline'),
      element(
        'div',
        { className: 'bar' },
        step('←', 'Previous frame', -1),
        this.#slider,
        step('→', 'Next frame', 1),
        this.#position,
      ),
      element('div', { className: 'screens' }, this.#screen, element('div', { className: 'events' }, ...this.#events)),
    );
    this.#show(Infinity);
  }

  step(by: number): void {
    this.#show(Number(this.#slider.value) + by);
  }

  #show(wanted: number): void {
    const { frames, lines, marks, theme, widths } = this.#timeline;
    const index = Math.max(Math.min(wanted, frames.length - 1), 0);
    const { time, cols, rows, cursor } = itemAt(frames, index);
    this.#slider.value = String(index);
    this.#position.textContent = `Frame ${index + 1} of ${frames.length}, at ${time.toFixed(3)} s`;
    this.#screen.replaceChildren(
      picture(
        toSvg(
          { cols, cursor, widths, rows: rows.map((row) => rowFromStyledLine(itemAt(lines, row), cols, widths)) },
          theme,
        ),
      ),
    );
    for (const [at, button] of this.#events.entries()) button.ariaPressed = String(marks[at]?.frame === index);
  }
}
