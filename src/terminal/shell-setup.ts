import { packageFile } from '../support/package.js';

/** A shell that `spawnShell` knows. */
export type ShellName = 'bash' | 'zsh' | 'fish' | 'sh';

export const SHELL_NAMES: readonly ShellName[] = ['bash', 'zsh', 'fish', 'sh'];

/** A command that prints a mark. `%s` in the body stands for the last status. */
export function markCommand(name: ShellName, key: string, body: string): string {
  const [status, pid] = name === 'fish' ? ['$status', '$fish_pid'] : ['$?', '$$'];
  return `printf '\\033]133;${body};k=${key}%s\\007' ${body.includes('%s') ? `${status} ` : ''}${pid}`;
}

/**
 * How to start a shell with the prompt `$ `, no rc files, no history, and OSC 133 marks: `B` after the prompt, `C`
 * before a command's output, `D` with its exit code, and `P` when the line is incomplete.
 *
 * A mark ends in `key` and the shell's pid, which is expanded when the mark is printed. So neither `env` nor a nested
 * shell prints a valid mark. bash and zsh add the mark again if a command replaces the prompt.
 *
 * Two more marks describe the shell: `E` comes from an `sh` that is really bash and so has line editing, and `N` from a
 * bash that is too old to print `C`.
 */
export function shellSetup(name: ShellName, key: string): { args: string[]; env: Record<string, string | undefined> } {
  const mark = (body: string): string => `\x1b]133;${body};k=${key}$$\x07`;
  const printed = (body: string): string => markCommand(name, key, body);
  const env = { HISTFILE: '', ENV: undefined, BASH_ENV: undefined, PROMPT_COMMAND: undefined, INPUTRC: '/dev/null' };
  switch (name) {
    case 'bash': {
      const prompts = { PS0: mark('C'), PS1: `$ \\[${mark('B')}\\]`, PS2: `> \\[${mark('P')}\\]` };
      const keepMark = `[[ $PS1 == *'${mark('B')}'* ]] || PS1+='\\[${mark('B')}\\]'`;
      const tellIfOld = `case $BASH_VERSION in [1-3].*|4.[0-3].*) ${printed('N')};; esac`;
      const PROMPT_COMMAND = `${printed('D;%s')}; ${tellIfOld}; ${keepMark}; export -n PS0 PS1 PS2 PROMPT_COMMAND`;
      return {
        args: ['--norc', '--noprofile', '+H', '-i'],
        env: { ...env, ...prompts, PROMPT_COMMAND, BASH_SILENCE_DEPRECATION_WARNING: '1' },
      };
    }
    case 'zsh': {
      const setup = [
        'unsetopt promptsp promptcr banghist; unset PS1 PS2 RPS1',
        `PS1="$ %{${mark('B')}%}" PS2="> %{${mark('P')}%}"`,
        `__ttysnap_start() { ${printed('C')} }; preexec_functions=(__ttysnap_start); precmd_functions=(__ttysnap_end)`,
        `__ttysnap_end() { ${printed('D;%s')}; [[ $PS1 == *"${mark('B')}"* ]] || PS1+="%{${mark('B')}%}" }`,
      ];
      return {
        args: ['-i'],
        env: { ...env, ZDOTDIR: packageFile('dist', 'zsh'), TTYSNAP_ZSH_SETUP: setup.join('\n') },
      };
    }
    case 'fish': {
      const init = [
        'set -g fish_greeting; set -g fish_autosuggestion_enabled 0; function fish_title; end',
        `function fish_prompt; printf '$ '; ${printed('B')}; end`,
        `function __ttysnap_start --on-event fish_preexec; ${printed('C')}; end`,
        `function __ttysnap_end --on-event fish_postexec; ${printed('D;%s')}; end`,
        `function __ttysnap_error --on-event fish_posterror; ${printed('P')}; end`,
        `bind \\r 'commandline --is-valid; test $status = 2; and __ttysnap_error; commandline -f execute'`,
      ];
      return { args: ['--no-config', '--private', '-i', '-C', init.join('\n')], env };
    }
    default: {
      const onlyInBash = (text: string): string => `\${BASH_VERSION:+${text}}`;
      // bash needs `\[` and `\]` to know that a mark has no width, but other shells would print those brackets.
      const unseen = (text: string): string => `${onlyInBash('\\[')}${text}${onlyInBash('\\]')}`;
      const PS1 = `${unseen(mark('D;$?') + onlyInBash(mark('E')))}$ ${unseen(mark('B'))}`;
      const prompts = { PS0: mark('C'), PS1, PS2: `> ${unseen(mark('P'))}` };
      return { args: ['-i'], env: { ...env, ...prompts, BASH_SILENCE_DEPRECATION_WARNING: '1' } };
    }
  }
}
