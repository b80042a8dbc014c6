import { marksOf } from '../../../screen/diff/describe.js';
import { diff } from '../../../screen/diff/diff.js';
import type { Theme } from '../../../screen/render/theme.js';
import { itemAt } from '../../../support/collections.js';
import { count } from '../../../support/text.js';
import { describePiped, gridOfFrame, type Timeline } from '../../trace/timeline.js';
import { element } from '../../web/page/dom.js';
import { ScreenView } from '../../web/page/screen-view.js';
import { figure, figures, sizeFigure } from './figure.js';

/** The steps of a terminal, with the screens before and after the chosen one. */
export class TimelineView {
  readonly node: HTMLElement;
  readonly #timeline: Timeline;
  readonly #onMove: () => void;
  readonly #before = new ScreenView();
  readonly #after = new ScreenView();
  readonly #afterCaption = element('span');
  readonly #beforeFigure = figure('Before', this.#before.node, 1);
  readonly #afterFigure = figure(this.#afterCaption, this.#after.node, 1);
  readonly #position = element('span', { className: 'faint position' });
  readonly #slider = element('input', { type: 'range', min: '0', ariaLabel: 'Frame' });
  readonly #list = element('div', { className: 'steps' });
  readonly #piped = element('pre', { className: 'piped' });
  #theme: Theme;
  #step: number = -1;
  #frame: number = 0;

  constructor(timeline: Timeline, title: string, onMove: () => void) {
    this.#timeline = timeline;
    this.#theme = timeline.theme;
    this.#onMove = onMove;
    this.#slider.max = String(timeline.frames.length - 1);
    this.#slider.oninput = () => this.#showFrame(Number(this.#slider.value));
    for (const [index, { time, label, hasFailed }] of timeline.steps.entries()) {
      const seconds = element('span', { className: 'faint' }, `${time.toFixed(3)} `);
      const properties = {
        className: hasFailed ? 'cut failed' : 'cut',
        title: label,
        onclick: () => this.#showStep(index),
      };
      this.#list.append(element('button', properties, seconds, label));
    }
    this.#beforeFigure.hidden = timeline.steps.length === 0;
    const screens = figures(this.#beforeFigure, this.#afterFigure);
    this.node = element(
      'section',
      { className: 'timeline' },
      element('h3', {}, title),
      this.#list,
      this.#createBar(),
      screens,
      this.#piped,
    );
  }

  /** The step and the frame, as `restore` takes them. */
  get place(): string {
    return `${this.#step}.${this.#frame}`;
  }

  /** Without `place`, shows the last step that failed, or else the end. */
  restore(place: string | undefined, theme: Theme): void {
    this.#theme = theme;
    const { steps, frames } = this.#timeline;
    const [, step, frame] = /^(-?\d+)\.(\d+)$/.exec(place ?? '') ?? [];
    const failed = steps.findLastIndex(({ hasFailed }) => hasFailed);
    if (frame !== undefined) this.#show(Math.min(Number(step), steps.length - 1), Number(frame));
    else if (failed >= 0) this.#showStep(failed);
    else this.#show(steps.length - 1, frames.length - 1);
  }

  moveByStep(by: number): void {
    if (this.#timeline.steps[this.#step + by]) this.#showStep(this.#step + by);
  }

  moveByFrame(by: number): void {
    this.#showFrame(this.#frame + by);
  }

  #createBar(): HTMLElement {
    const button = (text: string, ariaLabel: string, by: number): Node =>
      element('button', { ariaLabel, onclick: () => this.moveByFrame(by) }, text);
    const { skippedFrames } = this.#timeline;
    const notice = skippedFrames > 0 ? `${count(skippedFrames, 'frame')} between the steps left out` : '';
    const controls = [button('←', 'Previous frame', -1), this.#slider, button('→', 'Next frame', 1)];
    return element(
      'div',
      { className: 'bar' },
      ...controls,
      this.#position,
      element('span', { className: 'faint' }, notice),
    );
  }

  #showStep(index: number): void {
    this.#show(index, itemAt(this.#timeline.steps, index).after);
  }

  /** Also selects the first step in the list that leads to this frame. */
  #showFrame(frame: number): void {
    const { steps } = this.#timeline;
    const leading = steps.findIndex(({ after }) => after >= frame);
    this.#show(leading >= 0 ? leading : steps.length - 1, frame);
  }

  #show(stepIndex: number, wantedFrame: number): void {
    const { frames, steps } = this.#timeline;
    this.#frame = Math.max(Math.min(wantedFrame, frames.length - 1), 0);
    this.#markStep(stepIndex);
    const step = steps[stepIndex];
    const frame = itemAt(frames, this.#frame);
    const before = gridOfFrame(this.#timeline, itemAt(frames, step?.before ?? this.#frame));
    const after = gridOfFrame(this.#timeline, frame);
    sizeFigure(this.#beforeFigure, before.cols);
    sizeFigure(this.#afterFigure, after.cols);
    this.#before.draw(before, this.#theme);
    this.#after.draw(after, this.#theme, { marks: marksOf(diff(before, after), 'after') });
    this.#afterCaption.textContent = step?.after === this.#frame ? 'After' : `At ${frame.time.toFixed(3)} s`;
    const piped = describePiped(this.#timeline, step?.pipedCount);
    Object.assign(this.#piped, { textContent: piped, hidden: piped === '' });
    this.#slider.value = String(this.#frame);
    this.#position.textContent = `Frame ${this.#frame + 1} of ${frames.length}, at ${frame.time.toFixed(3)} s`;
    this.#onMove();
  }

  #markStep(index: number): void {
    const list = this.#list;
    list.children[this.#step]?.removeAttribute('aria-current');
    this.#step = index;
    const button = list.children[index] as HTMLElement | undefined;
    if (!button) return;
    button.ariaCurrent = 'true';
    // `scrollIntoView` would move the whole page too.
    const lowest = button.offsetTop + button.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), button.offsetTop);
  }
}
