import Module, { type ResolveFnOutput, type ResolveHookContext } from 'node:module';
import { pathToFileURL } from 'node:url';
import { packageFile } from '../../../support/package.js';
import { withShape } from '../../../support/shape.js';
import type { StandInSettings } from '../../node/messages.js';
import { StandIns } from './stand-ins.js';

type Resolve = (specifier: string, context: ResolveHookContext) => ResolveFnOutput;

interface Importer {
  readonly filename?: string;
}

interface Loader {
  _load: (request: string, parent: Importer | undefined, ...rest: unknown[]) => unknown;
  _resolveFilename: (request: string, parent: Importer | undefined, ...rest: unknown[]) => string;
  /** From Node 22.15 on. */
  registerHooks?(hooks: {
    resolve(specifier: string, context: ResolveHookContext, next: Resolve): ResolveFnOutput;
  }): void;
}

/** tsx wraps `_resolveFilename` too, so it has already found the TypeScript file when this wrapper is called. */
function replaceRequires(loader: Loader, standIns: StandIns): void {
  const resolveFilename = loader._resolveFilename.bind(loader);
  loader._resolveFilename = (request, parent, ...rest) => {
    const path = standIns.forName(request, parent?.filename) ?? resolveFilename(request, parent, ...rest);
    return standIns.forFile(path, parent?.filename) ?? path;
  };
}

/**
 * Node caches a resolved request for all importers with the same `path`. A stand-in must get a different module than
 * its neighbours, so it gets its own `path`.
 */
function setStandInsApart(loader: Loader, { standIns }: StandInSettings): void {
  const load = loader._load.bind(loader);
  loader._load = (request, parent, ...rest) => {
    const own = standIns.find(({ file }) => file === parent?.filename);
    const importer = own && parent ? (Object.create(parent, { path: { value: own.file } }) as Importer) : parent;
    return load(request, importer, ...rest);
  };
}

export function replaceModules(settings: StandInSettings): void {
  const loader = withShape<Loader>(Module, { _load: 'function', _resolveFilename: 'function' }, 'Node');
  const standIns = new StandIns(settings);
  replaceRequires(loader, standIns);
  setStandInsApart(loader, settings);
  if (!loader.registerHooks) {
    return Module.register(pathToFileURL(packageFile('dist', 'import-hooks.js')), { data: settings });
  }
  loader.registerHooks({
    resolve(specifier, context, nextResolve) {
      const { parentURL, conditions } = context;
      if ([...conditions].includes('require')) return nextResolve(specifier, context);
      const found = nextResolve(standIns.urlForName(specifier, parentURL) ?? specifier, context);
      const url = standIns.urlForFile(found, parentURL);
      return url ? nextResolve(url, context) : found;
    },
  });
}
