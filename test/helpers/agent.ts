import { launchAgent, type AgentProfile } from '../../src/agent.js';
import type { TerminalOptions } from '../../src/index.js';
import { fixture } from './helpers.js';

export const profile: AgentProfile = {
  command: process.execPath,
  ready: '? for help',
  busy: 'esc to stop',
  folded: '[Pasted text]',
  gates: [
    { name: 'trust', marker: 'Trust this folder?', keys: ['y'] },
    { name: 'theme', marker: 'Choose a theme', keys: ['Enter'] },
  ],
  parseReply: (text) => /● ([^]*?)\n─/.exec(text)?.[1] ?? '',
};

export const launch = (gates: string[] = [], options?: TerminalOptions) =>
  launchAgent({ ...profile, args: [fixture('agent.js'), ...gates] }, { cols: 60, rows: 12, settle: 100, ...options });
