// Compiling ttysnap and xterm takes longer than all the rest of a test file's first spawn, and Node 20 keeps no compiled
// code. So this keeps it, in the package's own folder. Where that is read-only, each process compiles anew.
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runInThisContext, Script } from 'node:vm';
import { load, packageFile } from './package.js';
import { shared } from './shared.js';

/** The scripts that had no usable cache, by the path of that. */
const unsaved = shared('uncached scripts', () => new Map<string, Script>());

/** V8 checks only its own version and the length of the source, so the name has the rest. */
function cachePathFor(path: string): string {
  const name = `${basename(path)}-${statSync(path).mtimeMs}-${process.version}-${process.arch}`;
  return packageFile('node_modules', '.cache', 'code', name);
}

function readIfThere(path: string): Buffer | undefined {
  return statSync(path, { throwIfNoEntry: false }) && readFileSync(path);
}

/** Under Jest, and in Vitest's `vmThreads`, a script would run with the globals of the runner and not with ours. */
const isInSandbox: boolean = runInThisContext('globalThis') !== globalThis;

/** Compiles a file as the body of a function with these parameters. */
export function compileFile(
  file: string | URL,
  parameters: readonly string[],
  encoding: BufferEncoding = 'utf8',
): (...args: unknown[]) => unknown {
  const path = typeof file === 'string' ? file : fileURLToPath(file.href);
  const source = `(function (${parameters.join()}) {${readFileSync(path, encoding)}\n})`;
  // oxlint-disable-next-line no-eval -- Only this runs a script with the globals of a sandbox.
  if (isInSandbox) return globalThis.eval(`${source}\n//# sourceURL=${encodeURI(path)}`) as () => unknown;
  const cachePath = cachePathFor(path);
  const script = new Script(source, { filename: path, cachedData: readIfThere(cachePath) });
  if (script.cachedDataRejected !== false) unsaved.set(cachePath, script);
  return script.runInThisContext() as () => unknown;
}

const bundles = new Map<string, unknown>();

/** Loads a package that is a single CommonJS file and requires nothing. */
export function loadBundle(name: string): unknown {
  if (isInSandbox) return load(name);
  if (!bundles.has(name)) {
    const module = { exports: {} };
    compileFile(load.resolve(name), ['module', 'exports'])(module, module.exports);
    bundles.set(name, module.exports);
  }
  return bundles.get(name);
}

/** V8 compiles a function at its first call, so call this once a terminal has been used. */
export function saveCompiledCode(): void {
  for (const [path, script] of unsaved) {
    unsaved.delete(path);
    try {
      const draft = `${path}.${process.pid}-${process.uptime()}`;
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(draft, script.createCachedData());
      renameSync(draft, path);
    } catch {
      // The folder is read-only.
    }
  }
}
