import { required } from '../../support/required.js';

/** Makes an element. Strings among the children become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** An element for markup from our own SVG renderer, which escapes all screen text. */
export function picture(svg: string): HTMLElement {
  return element('div', { innerHTML: svg });
}

export function byId(id: string): HTMLElement {
  return required(document.getElementById(id));
}

/** Calls `handle` for a plain key outside a text field, and moves to the filter on `/`. */
export function onKey(filter: HTMLInputElement, handle: (key: string) => boolean): void {
  document.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
    if (event.target === filter) {
      if (event.key === 'Enter' || event.key === 'Escape') filter.blur();
      return;
    }
    if (event.target instanceof HTMLInputElement && event.key.startsWith('Arrow')) return;
    if (event.key === '/') filter.focus();
    if (event.key === '/' || handle(event.key)) event.preventDefault();
  });
}
