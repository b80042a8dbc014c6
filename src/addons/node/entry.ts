import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { resolveCwd } from '../../process/surroundings/command.js';
import { TtysnapError } from '../../support/errors.js';
import { quote } from '../../support/text.js';

/** A program's entry file, and what Node needs to run it. */
export interface NodeEntry {
  readonly path: string;
  readonly flags: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

const NEEDS_COMPILING = /\.(?:[cm]?ts|[jt]sx)$/i;
/** One of these flags means that the test has its own way to run TypeScript. */
const LOADER_FLAG = /^(?:-r$|--(?:import|require|loader|experimental-(?:loader|strip-types|transform-types))\b)/;

function findTsx(path: string): string | undefined {
  try {
    return createRequire(path).resolve('tsx');
  } catch {
    return undefined;
  }
}

/** Resolves an entry against the test's working folder. Throws `SPAWN_FAILED` if it is missing, or cannot be run. */
export function findEntry(entry: string | URL, nodeArgs: readonly string[]): NodeEntry {
  const name = String(entry);
  const fail = (reason: string): never => {
    throw new TtysnapError('SPAWN_FAILED', `Cannot start ${quote(name, 300)}: ${reason}`);
  };
  const path = resolveCwd(name, name.startsWith('file:') ? fileURLToPath(name) : name);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) fail(`${quote(path, 300)} does not exist.`);
  if (stats?.isDirectory()) fail(`${quote(path, 300)} is a folder. Name the file to run.`);

  const mayRunAsItIs = !NEEDS_COMPILING.test(path) || nodeArgs.some((flag) => LOADER_FLAG.test(flag));
  const tsx = mayRunAsItIs ? undefined : (findTsx(path) ?? findTsx(resolve('package.json')));
  if (!tsx) {
    const canStripTypes = Boolean(Reflect.get(process.features, 'typescript')) && !/x$/i.test(path);
    if (mayRunAsItIs || canStripTypes) return { path, flags: [], env: {} };
    return fail(`Node ${process.versions.node} cannot run it by itself. Install tsx: npm install --save-dev tsx`);
  }
  // tsx looks for its settings in the program's working folder, which may be a temporary one.
  const tsconfig = resolve('tsconfig.json');
  const env = existsSync(tsconfig) ? { TSX_TSCONFIG_PATH: tsconfig } : undefined;
  return { path, flags: ['--import', pathToFileURL(tsx).href], env: env ?? {} };
}
