// Changes how a process is started, so that it finds the stubs and loads the guard.
import { basename, delimiter, join } from 'node:path';
import { forShell } from '../../../support/text.js';
import type { Launch } from '../intercept-spawns.js';
import { guardOption, type GuardSettings, type StubbedCommands } from './settings.js';

/** Where a program is looked for without a `PATH`. */
const DEFAULT_PATH = '/usr/bin:/bin';
const SHELLS: ReadonlySet<string> = new Set(['sh', 'bash', 'dash', 'zsh', 'ksh']);
/** A name or a path in command position, after any assignments or a word such as `exec`. It may be in quotes. */
const COMMAND =
  /((?:^|[;&|(`\n]|\b(?:then|do|else) )\s*(?:(?:exec|env(?: -i)?|command|\w+=(?:[^\s'";&|]|"[^"]*"|'[^']*')*) +)*)(["']?)(?:[\w.@+/-]*\/)?([\w.@+-]+)\2(?=$|[\s;&|)`])/g;
const CHANGES_PATH = /\bPATH=|\benv -i\b/;

export const putFirstOnPath = (folder: string): string => `export PATH=${forShell(folder)}:"$PATH"`;

function withStubsInScript(script: string, { folder, names }: StubbedCommands): string {
  const changesPath = CHANGES_PATH.test(script);
  const stubOf = (name: string): string => (changesPath ? forShell(join(folder, name)) : name);
  const toStub = (whole: string, before: string, _quote: string, name: string): string =>
    names.includes(name) ? before + stubOf(name) : whole;
  return script.replace(COMMAND, toStub);
}

/** Redirects the command that `env` runs, since `env` may be given a full path or another `PATH`. */
function withStubsInEnv(args: readonly string[], { folder, names }: StubbedCommands): string[] {
  const commandIndex = args.findIndex((arg, index) => !/^-|=/.test(arg) && !/^-[uC]$/.test(args[index - 1] ?? ''));
  const name = basename(args[commandIndex] ?? '');
  return names.includes(name) ? args.with(commandIndex, join(folder, name)) : [...args];
}

/** A login shell reads a profile, which may replace the `PATH`. */
function withStubsInShell(args: readonly string[], stubs: StubbedCommands): string[] {
  const scriptIndex = args.findIndex((arg) => !arg.startsWith('-'));
  const flags = args.slice(0, Math.max(scriptIndex, 0));
  const hasFlag = (letter: string): boolean => flags.some((flag) => /^-\w+$/.test(flag) && flag.includes(letter));
  if (!hasFlag('c')) return [...args];
  const readsProfile = hasFlag('l') || hasFlag('i') || flags.includes('--login');
  const prefix = readsProfile ? `${putFirstOnPath(stubs.folder)}; ` : '';
  return args.map((arg, index) => (index === scriptIndex ? prefix + withStubsInScript(arg, stubs) : arg));
}

function withStubs({ file, args, env, isScript }: Launch, stubs: StubbedCommands): Launch {
  const others = (env.PATH ?? DEFAULT_PATH).split(delimiter).filter((folder) => folder !== stubs.folder);
  const PATH = [stubs.folder, ...others].join(delimiter);
  const changed = { file, args, isScript, env: { ...stubs.bashVariables, ...env, PATH } };
  if (isScript) return { ...changed, file: withStubsInScript(file, stubs) };
  if (basename(file) === 'env') return { ...changed, args: withStubsInEnv(args, stubs) };
  return SHELLS.has(basename(file)) ? { ...changed, args: withStubsInShell(args, stubs) } : changed;
}

export function withGuardOption(env: Launch['env'], settings: GuardSettings): Launch['env'] {
  const option = guardOption(settings);
  if (env.NODE_OPTIONS?.includes(option)) return env;
  return { ...env, NODE_OPTIONS: [env.NODE_OPTIONS, option].filter(Boolean).join(' ') };
}

/** Guards the program that the test starts. The program's own file is never replaced by a stub. */
export function guardProgram(launch: Launch, settings: GuardSettings): Launch {
  const guarded = { ...launch, env: withGuardOption(launch.env, settings) };
  return settings.stubs ? withStubs(guarded, settings.stubs) : guarded;
}

/** Guards a child of the program. A stub replaces any file with its name, except the program's own Node and shell. */
export function guardChild(launch: Launch, settings: GuardSettings): Launch {
  const name = basename(launch.file);
  const isExempt = launch.isScript || launch.isOwnShell || launch.file === process.execPath;
  const isStubbed = !isExempt && settings.stubs?.names.includes(name) === true;
  return guardProgram(isStubbed ? { ...launch, file: name } : launch, settings);
}
