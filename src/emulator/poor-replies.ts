// Turns a modern terminal's reply into that of a terminal that supports fewer queries.
import type { TerminalProfile } from '../screen/terminal-profile.js';

/** The kitty keyboard's flags, and the colour scheme. */
const UNKNOWN_TO_XTERM = /^\x1b\[\?(?:\d+u|997;\dn)$/;
/** The state of synchronized output, of grapheme clustering, or of the reports of theme and size. */
const NEWER_MODE_REPORT = /^(\x1b\[\?20(?:26|27|31|48));\d\$y$/;
const STATUS_OR_POSITION = /^\x1b\[(?:0n|\d+;\d+R)$/;
const DEVICE_ATTRIBUTES = /^\x1b\[\?[\d;]+c$/;
const LINUX_CONSOLE_ATTRIBUTES = '\x1b[?6c';

/** Returns undefined if that kind of terminal would not reply. */
export function replyAs(answers: TerminalProfile['answers'], reply: string): string | undefined {
  switch (answers) {
    case 'all':
      return reply;
    case 'xterm':
      return UNKNOWN_TO_XTERM.test(reply) ? undefined : reply.replace(NEWER_MODE_REPORT, '$1;0$$y');
    case 'status':
      if (DEVICE_ATTRIBUTES.test(reply)) return LINUX_CONSOLE_ATTRIBUTES;
      return STATUS_OR_POSITION.test(reply) ? reply : undefined;
    default:
      return undefined;
  }
}
