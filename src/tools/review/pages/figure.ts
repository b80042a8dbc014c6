// Screens with captions. They sit side by side while that keeps them readable, and otherwise below each other.
import { element } from '../../web/page/dom.js';
import { readableWidths } from '../../web/page/screen-view.js';

export function sizeFigure(node: HTMLElement, cols: number): void {
  const { least, most } = readableWidths(cols);
  node.style.flexBasis = `${least}px`;
  node.style.maxWidth = `max(${most}px, 18em)`;
}

export function figure(caption: Node | string, screen: Node, cols: number): HTMLElement {
  const node = element('figure', {}, element('figcaption', {}, caption), screen);
  sizeFigure(node, cols);
  return node;
}

export function figures(...all: HTMLElement[]): HTMLElement {
  return element('div', { className: 'screens' }, ...all);
}
