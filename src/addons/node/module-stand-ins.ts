// The test's side of the option `modules`.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Folders } from '../../process/surroundings/folders.js';
import type { TtysnapError } from '../../support/errors.js';
import { quote } from '../../support/text.js';
import { invalid, isRecord, rule, type Rule } from '../../support/validate.js';
import type { StandIn, StandInSettings } from './messages.js';

/** The file that stands in for each package name or file. */
export type ModuleMap = Readonly<Record<string, string | URL>>;

export const assertPathOrUrl: Rule = rule('a path or a file URL', (value) =>
  typeof value === 'string' ? /^[^\0]+$/.test(value) : (value as URL | undefined)?.protocol === 'file:',
);

export const assertModuleMap: Rule = (value, name) => {
  rule('an object', (each) => isRecord(each) && !(Symbol.iterator in each))(value, name);
  for (const [key, file] of Object.entries(value as object)) {
    if (isBuiltin(key)) throw invalid(`${name} cannot replace ${quote(key)}, which is a part of Node.`);
    assertPathOrUrl(file, `${name}[${quote(key)}]`);
  }
};

const namesFile = (key: string): boolean => /^(?:\.\.?[\\/]|file:)/.test(key) || isAbsolute(key);

function findFile(name: string): string {
  const path = resolve(name.startsWith('file:') ? fileURLToPath(name) : name);
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return realpathSync(path);
  throw invalid(`modules names ${quote(name, 300)}, but ${quote(path, 300)} is no file.`);
}

export function standInSettings(modules: ModuleMap, entry: string, folders: Folders): StandInSettings | undefined {
  const standIns = Object.entries(modules).map(([key, file]): StandIn => ({
    key,
    original: namesFile(key) ? findFile(key) : undefined,
    file: findFile(String(file)),
  }));
  return standIns.length > 0 ? { entry, standIns, usesFile: join(folders.temp, 'stand-ins') } : undefined;
}

/** The error for the keys that the program has not imported, if there are any. */
export function unusedStandInError({ standIns, usesFile }: StandInSettings): TtysnapError | undefined {
  const used = existsSync(usesFile) ? readFileSync(usesFile, 'utf8').split('\n') : [];
  const unused = standIns.filter((_, index) => !used.includes(String(index))).map(({ key }) => quote(key, 300));
  if (unused.length === 0) return undefined;
  return invalid(
    `The program never imported ${unused.join(' or ')} of the option modules, so the real code may have run. ` +
      "Write a package's name as the import does, and a file as a path that starts with ./. A bundle has no imports to replace.",
  );
}
