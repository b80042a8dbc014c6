import { required } from '../../../support/collections.js';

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

/** Whether each word of a filter occurs in one of the texts, ignoring case. */
export function matchesFilter(filter: string, texts: readonly string[]): boolean {
  const whole = texts.join('\n').toLowerCase();
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => whole.includes(word));
}

export function byId(id: string): HTMLElement {
  return required(document.getElementById(id));
}

function clear(field: HTMLInputElement): void {
  field.value = '';
  field.dispatchEvent(new Event('input'));
}

/** Calls `handle` for a plain key outside a text field, and moves to the filter on `/`. */
export function onKey(filter: HTMLInputElement, handle: (key: string) => boolean): void {
  document.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target === filter) {
      if (event.key === 'Escape') clear(filter);
      if (event.key === 'Enter' || event.key === 'Escape') filter.blur();
      return;
    }
    const takesArrows = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    if (takesArrows && event.key.startsWith('Arrow')) return;
    if (event.key === '/') filter.focus();
    if (event.key === '/' || handle(event.key)) event.preventDefault();
  });
}
