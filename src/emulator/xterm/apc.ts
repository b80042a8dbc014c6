// xterm has no hook for APC, which carries kitty's images, so each APC is rewritten as an otherwise unused DCS.
import type { SequenceId } from '../virtual-terminal.js';

export const APC_AS_DCS: SequenceId = { intermediates: '!', final: '_' };

const ESCAPE = '\x1b';
const DCS_INTRODUCER = 'P!_';

export class ApcRewriter {
  #followsEscape: boolean = false;

  rewrite(text: string): string {
    const endsCutApc = this.#followsEscape && text.startsWith('_');
    if (text !== '') this.#followsEscape = text.endsWith(ESCAPE);
    const joined = endsCutApc ? DCS_INTRODUCER + text.slice(1) : text;
    // Looking for the rarer character alone is many times faster.
    return joined.includes('_') ? joined.replaceAll(`${ESCAPE}_`, ESCAPE + DCS_INTRODUCER) : joined;
  }
}
