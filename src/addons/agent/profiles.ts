// Written from the screens of the versions that docs/exploring-and-agents.md names. `npm run test:agents` checks them.
import { dedent } from '../../support/text.js';
import type { AgentProfile } from './profile.js';

/** The last message of a turn: a bullet and the indented lines under it, up to the first line that `end` matches. */
function lastMessage(text: string, bullet: string | RegExp, end: RegExp): string {
  const lines = text.split('\n');
  const stop = lines.findLastIndex((line) => end.test(line));
  const said = stop < 0 ? lines : lines.slice(0, stop);
  const start = said.findLastIndex((line) => line.search(bullet) === 0);
  if (start < 0) return '';
  const length = said.slice(start + 1).findIndex((line) => /^\S|^ {2}Worked for |^ {40}/.test(line));
  const [firstLine = '', ...otherLines] = said.slice(start, length < 0 ? undefined : start + 1 + length);
  return dedent([`  ${firstLine.slice(2)}`, ...otherLines]).join('\n');
}

/**
 * Claude Code. It starts in the mode that asks before it uses a tool, and on the normal screen, so that long replies
 * stay in the scrollback. Its gates pick the first theme, dismiss the security notes, and trust the working folder.
 */
export const claude: AgentProfile = Object.freeze({
  command: 'claude',
  args: ['--permission-mode', 'manual'],
  env: { CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN: '1' },
  ready: /^─+\s*❯/,
  busy: 'esc to interrupt',
  folded: '[Pasted text #',
  gates: [
    { name: 'theme', marker: 'Choose the text style', keys: ['Enter'] },
    { name: 'security notes', marker: /Security notes:[^]*Press Enter to continue/, keys: ['Enter'] },
    { name: 'trust folder', marker: /❯ No, exit\n +Yes, I trust this folder/, keys: ['Down', 'Enter'] },
  ],
  parseReply: (text: string) => lastMessage(text, /[●⏺] /, /^❯/),
});

/**
 * Codex. It starts on the normal screen, so that long replies stay in the scrollback. Its gate trusts the working
 * folder.
 */
export const codex: AgentProfile = Object.freeze({
  command: 'codex',
  args: ['--no-alt-screen'],
  ready: '? for shortcuts',
  busy: 'esc to interrupt',
  folded: '[Pasted Content ',
  gates: [{ name: 'trust folder', marker: '› 1. Trust and continue', keys: ['Enter'] }],
  parseReply: (text: string) => lastMessage(text, '• ', /^›/),
});
