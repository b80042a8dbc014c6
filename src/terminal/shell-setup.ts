/** A shell that `spawnShell` knows. */
export type ShellName = 'bash' | 'zsh' | 'fish' | 'sh';

export const SHELL_NAMES: readonly ShellName[] = ['bash', 'zsh', 'fish', 'sh'];

/**
 * How to start a shell with the prompt `$ `, no rc files and no history, and with OSC 133 marks: `B` after the prompt,
 * `C` before a command's output, `D` with its status, and `P` when it wants more of the line. Each mark carries `key`,
 * so that no command can print one by chance.
 */
export function shellSetup(name: ShellName, key: string): { args: string[]; env: Record<string, string | undefined> } {
  const mark = (body: string): string => `\x1b]133;${body};k=${key}\x07`;
  const printed = (body: string): string => `printf '\\033]133;${body};k=${key}\\007'`;
  const env = { HISTFILE: '', ENV: undefined, BASH_ENV: undefined, PROMPT_COMMAND: undefined, INPUTRC: '/dev/null' };
  switch (name) {
    case 'bash': {
      const prompts = { PS0: mark('C'), PS1: `$ \\[${mark('B')}\\]`, PS2: `> \\[${mark('P')}\\]` };
      return {
        args: ['--norc', '--noprofile', '+H', '-i'],
        env: { ...env, ...prompts, PROMPT_COMMAND: `${printed('D;%s')} $?`, BASH_SILENCE_DEPRECATION_WARNING: '1' },
      };
    }
    case 'zsh': {
      const prompts = {
        PS1: `%{${mark('D;%?')}%}$ %{${mark('B')}%}`,
        PS2: `> %{${mark('P')}%}`,
        RPS1: undefined,
        POSTEDIT: mark('C'),
      };
      return { args: ['-f', '+o', 'promptsp', '+o', 'promptcr', '+o', 'banghist', '-i'], env: { ...env, ...prompts } };
    }
    case 'fish': {
      const init = [
        'set -g fish_greeting; set -g fish_autosuggestion_enabled 0; function fish_title; end',
        `function fish_prompt; printf '$ '; ${printed('B')}; end`,
        `function __ttysnap_start --on-event fish_preexec; ${printed('C')}; end`,
        `function __ttysnap_end --on-event fish_postexec; ${printed('D;%s')} $status; end`,
        `bind \\r 'commandline --is-valid; test $status = 2; and __ttysnap_error; commandline -f execute'`,
        `function __ttysnap_error --on-event fish_posterror; ${printed('P')}; end`,
      ];
      return { args: ['--no-config', '--private', '-i', '-C', init.join('\n')], env };
    }
    default:
      return { args: ['-i'], env: { ...env, PS1: `${mark('D;$?')}$ ${mark('B')}`, PS2: `> ${mark('P')}` } };
  }
}
