import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Modifier } from '../../emulator/input/key-names.js';
import type { Theme } from '../../screen/render/theme.js';
import type { ExpectedExit } from '../../session/state/ending.js';

export function integer(text: string): number {
  if (/^[+-]?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

export function expectedExit(text: string): ExpectedExit {
  if (/^any$/i.test(text)) return 'any';
  if (/^\d+$/.test(text)) return { code: Number(text) };
  if (/^SIG/i.test(text)) return { signal: text.toUpperCase() };
  throw new InvalidArgumentError('It must be an exit code, a signal such as SIGTERM, or any.');
}

export const expectExitFlag = (): Option =>
  new Option('--expect-exit <ending>', 'how the program is meant to end: a code, a signal, or any').argParser(
    expectedExit,
  );

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const themeFlag = (): Option =>
  new Option('--theme <theme>', 'dark, light, or the path of a Ghostty theme file');

export function withSize(command: Command): Command {
  return command.option('--cols <n>', 'width in cells', integer).option('--rows <n>', 'height in rows', integer);
}

function date(text: string): string {
  if (/^\d{4}-/.test(text)) return text;
  throw new InvalidArgumentError('It must be a date such as 2026-01-01T09:00:00Z.');
}

export function withTime(command: Command): Command {
  return command
    .option('--fast-forward', 'skip the time in which the program sleeps, while a command waits')
    .option('--clock <date>', 'make its time virtual, from a date such as 2026-01-01T09:00:00Z', date);
}

export function withColor(command: Command): Command {
  return command.option('--color', 'use colour even in a pipe').option('--no-color', 'use no colour');
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

const MODIFIER_NAMES: readonly Modifier[] = ['Ctrl', 'Alt', 'Shift', 'Meta'];

export type ModifierFlags = Partial<Record<Lowercase<Modifier>, boolean>>;

export function withModifiers(command: Command): Command {
  for (const name of MODIFIER_NAMES) command.option(`--${name.toLowerCase()}`, `hold ${name}`);
  return command;
}

export function heldModifiers(flags: ModifierFlags): Modifier[] {
  return MODIFIER_NAMES.filter((name) => flags[name.toLowerCase() as Lowercase<Modifier>]);
}

/** The theme that `--theme` names. The code that reads it is loaded only if the flag is given. */
export async function loadTheme(flag: string | undefined): Promise<Theme | undefined> {
  return flag === undefined ? undefined : (await import('./files.js')).readTheme(flag);
}
