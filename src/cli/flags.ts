import { InvalidArgumentError, Option, type Command } from 'commander';

export function integer(text: string): number {
  if (/^[+-]?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

export const themeFlag = (): Option =>
  new Option('--theme <theme>', 'dark, light, or the path of a Ghostty theme file');

export function withSize(command: Command): Command {
  return command.option('--cols <n>', 'width in cells', integer).option('--rows <n>', 'height in rows', integer);
}

export function withColor(command: Command): Command {
  return command.option('--color', 'use colour even in a pipe').option('--no-color', 'use no colour');
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}
