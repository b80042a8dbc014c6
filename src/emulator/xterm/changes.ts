import type { SequenceHooks } from '../virtual-terminal.js';

/** The control sequences that erase, move or repeat cells. */
const CHANGING_FINALS = 'JKXP@LMSTb';
/** Those with a `?`: selective erasing, and the modes, among which is the alternate screen. */
const CHANGING_PRIVATE_FINALS = 'JKhl';
/** A full reset, and a reverse index. */
const CHANGING_ESCAPES = 'cM';

/** Calls `before` ahead of each sequence that may change cells. */
export function watchChangingSequences(hooks: SequenceHooks, before: () => void): void {
  for (const final of CHANGING_FINALS) hooks.watchCsi({ final }, before);
  for (const final of CHANGING_PRIVATE_FINALS) hooks.watchCsi({ prefix: '?', final }, before);
  for (const final of CHANGING_ESCAPES) hooks.watchEsc(final, before);
}
