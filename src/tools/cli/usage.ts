import type { CommanderError } from 'commander';

const TAKES_TEXT = /^(?:open|record|explore|exec|type|paste|press|wait)$/;

/** The message for a wrong call of a command. */
export function explainUsage({ code, message }: CommanderError, command: string | undefined): string {
  const isKnown = command !== undefined && code !== 'commander.unknownCommand';
  const takesText = code === 'commander.unknownOption' && TAKES_TEXT.test(command ?? '');
  return [
    message.replace(/^error: /, ''),
    ...(takesText ? ["Put -- before a program's command line, or before text that starts with a dash."] : []),
    `See: ttysnap ${isKnown ? `${command} ` : ''}--help`,
  ].join('\n');
}
