import { join } from 'node:path';
import { type ProfileOptions, resolveProfile, variablesOf } from '../../screen/terminal-profile.js';
import { withYarnHooks } from '../../support/plug-and-play.js';
import { HOME_FOLDERS } from './home.js';
import { withoutRealHome } from './real-home.js';
import { isToolVariable, toolVariables } from './tool-folders.js';
import type { Variables } from './variables.js';

// One locale for all systems: text is UTF-8, and dates, numbers, sorting and messages are those of C.
export const LOCALE_VARIABLE: RegExp = /^(?:LC_[A-Z]+|LANGUAGE)$/;

const PARTS_BESIDE_ENCODING: readonly string[] = ['LC_COLLATE', 'LC_MESSAGES', 'LC_MONETARY', 'LC_NUMERIC', 'LC_TIME'];

/** Not every macOS has `C.UTF-8`. If the test sets its own `LANG`, no `LC_*` variable is set. */
export function localeVariables(system: NodeJS.Platform, hasOwnLanguage: boolean): Record<string, string> {
  if (system !== 'darwin') return { LANG: 'C.UTF-8' };
  const parts = hasOwnLanguage ? [] : PARTS_BESIDE_ENCODING;
  return { LANG: 'en_US.UTF-8', ...Object.fromEntries(parts.map((name) => [name, 'C'])) };
}

/** The variable that marks each process of a terminal. With nested terminals, it lists the tags of them all. */
const TAG_VARIABLE = 'TTYSNAP_TERMINAL';

// prettier-ignore
const NEEDED_TO_START = [
  'PATH', 'HOME', 'USER', 'LOGNAME', 'SHELL', 'TMPDIR', 'TMP', 'TEMP', 'NODE_V8_COVERAGE',
  'LD_LIBRARY_PATH', 'DYLD_LIBRARY_PATH', 'DYLD_FALLBACK_LIBRARY_PATH', 'NIX_LD', 'NIX_LD_LIBRARY_PATH',
  'SystemRoot', 'SystemDrive', 'windir', 'ComSpec', 'PATHEXT', 'USERPROFILE', 'USERNAME', 'HOMEDRIVE', 'HOMEPATH',
  'APPDATA', 'LOCALAPPDATA', 'ProgramData', 'ProgramFiles', 'ProgramFiles(x86)',
];

/** These describe the terminal that the tests run in, which is not the one that the program gets. */
export const OUTER_TERMINAL = /^(?:COLUMNS|LINES|TERM_PROGRAM(?:_VERSION)?|TERMCAP|TMUX(?:_PANE)?|STY|WINDOWID)$/;

/** The variables by which programs choose their colours, take a terminal for a log, or recognise an emulator. */
const TRAITS_OF_TERMINAL: readonly RegExp[] = [
  /^(?:TERM|COLORTERM|COLORFGBG|LANG|TZ|PWD|NCURSES_NO_UTF8_ACS)$/,
  /^(?:NO_COLOR|FORCE_COLOR|FORCE_HYPERLINK|CLICOLOR(?:_FORCE)?|NODE_DISABLE_COLORS|PY(?:THON)?_COLORS|TTY_COMPATIBLE)$/,
  /^(?:CI|CONTINUOUS_INTEGRATION|GITHUB_ACTIONS|TF_BUILD|TEAMCITY_VERSION)$/,
  /^(?:KITTY|WEZTERM|GHOSTTY|ITERM|KONSOLE|ALACRITTY|WT)_|^(?:VTE_VERSION|TERMINAL_EMULATOR|TERM_SESSION_ID|ZELLIJ|INSIDE_EMACS)$/,
];

/** Whether a variable tells a program of its terminal, its language or its time zone, which a test decides for itself. */
export function describesTerminal(name: string): boolean {
  return [OUTER_TERMINAL, LOCALE_VARIABLE, ...TRAITS_OF_TERMINAL].some((pattern) => pattern.test(name));
}

/** Whether a test passes a variable on to its program, which has a temporary home. */
export function isNeededToStart(name: string): boolean {
  return (NEEDED_TO_START.includes(name) || isToolVariable(name)) && !(name in HOME_FOLDERS);
}

/** The variable that would make a program think it is running in CI, if one is set. */
export function ciVariableIn(env: Readonly<Record<string, string | undefined>>): string | undefined {
  const isOn = (name: string): boolean => !['0', 'false', undefined].includes(env[name]);
  return ['CI', 'CONTINUOUS_INTEGRATION'].find(isOn);
}

export interface EnvironmentOptions extends ProfileOptions {
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  readonly inheritEnv?: boolean | readonly string[] | undefined;
  readonly isolateHome?: boolean | undefined;
  /** The path of a temporary home folder. */
  readonly home: string | undefined;
  readonly cwd: string;
  readonly tag: string;
}

export function tagVariable(tag: string): Record<string, string> {
  return { [TAG_VARIABLE]: [process.env[TAG_VARIABLE], tag].filter(Boolean).join(',') };
}

function pick(names: readonly string[]): Variables {
  return Object.fromEntries(
    names.flatMap((name) => (process.env[name] === undefined ? [] : [[name, process.env[name]]])),
  );
}

function variablesOfHome(home: string): Variables {
  const folders = Object.entries(HOME_FOLDERS).map(([name, folder]) => [name, join(home, folder)] as const);
  return { ...toolVariables(home), ...Object.fromEntries(folders) };
}

/** The program's environment: the same on a laptop and in CI, and without the test's secrets. */
export function buildEnvironment(options: EnvironmentOptions): Record<string, string> {
  const { env, inheritEnv, isolateHome, home, cwd, tag } = options;
  const keepsRealHome = isolateHome === false && home === undefined;
  const seal = (variables: Variables): Variables => (keepsRealHome ? variables : withoutRealHome(variables));
  const isOfOuterSession = (name: string): boolean => OUTER_TERMINAL.test(name) || LOCALE_VARIABLE.test(name);
  const inherited =
    inheritEnv === true ? Object.keys(process.env).filter((name) => !isOfOuterSession(name)) : NEEDED_TO_START;
  const asked = { ...pick(typeof inheritEnv === 'object' ? inheritEnv : []), ...env };
  const merged: Record<string, string | undefined> = {
    ...seal(pick(inherited)),
    ...variablesOf(resolveProfile(options)),
    ...localeVariables(process.platform, 'LANG' in asked),
    TZ: 'UTC',
    PWD: cwd,
    ...(home && variablesOfHome(home)),
    ...seal(asked),
    ...tagVariable(tag),
  };
  const removesNodeOptions = env !== undefined && 'NODE_OPTIONS' in env && env.NODE_OPTIONS === undefined;
  if (!removesNodeOptions) merged.NODE_OPTIONS = withYarnHooks(merged.NODE_OPTIONS);
  return Object.fromEntries(
    Object.entries(merged).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
}
