import type { Modes } from '../../screen/modes.js';

/** Pasted text as a terminal sends it: line breaks become CR, and nothing in it can end the bracket. */
export function encodePaste(text: string, modes: Pick<Modes, 'bracketedPaste'>): string {
  const lines = text.replace(/\r?\n/g, '\r');
  // The escape is replaced and not removed, since removal could join what is around it into another end mark.
  return modes.bracketedPaste ? `\x1b[200~${lines.replace(/(?:\x1b\[|\x9b)(?=0*201~)/g, '␛[')}\x1b[201~` : lines;
}
