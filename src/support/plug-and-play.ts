// Yarn Plug'n'Play has no node_modules. A Node process finds modules through hooks that Yarn names in NODE_OPTIONS,
// and some of the paths that those hooks give out exist only for processes that have them.

const HOOK = /--(?:require|import|(?:experimental-)?loader)[ =](?:"[^"]*\.pnp\.[^"]*"|[^\s"]*\.pnp\.\S*)/g;

function hooksIn(nodeOptions: string | undefined): string[] {
  return nodeOptions?.match(HOOK) ?? [];
}

/** Adds this process's Yarn hooks, and no other option, to the NODE_OPTIONS of a process that it starts. */
export function withYarnHooks(nodeOptions?: string): string | undefined {
  const hooks = hooksIn(process.env.NODE_OPTIONS);
  if (hooks.length === 0 || hooksIn(nodeOptions).length > 0) return nodeOptions;
  return [...hooks, nodeOptions].filter(Boolean).join(' ');
}

interface PnpApi {
  resolveVirtual(path: string): string | null;
}

/** The path under which any program finds the file. `load` must be that of a module which Yarn has installed. */
export function pathOnDisk(path: string, load: NodeJS.Require): string {
  if (!path.includes('__virtual__') || !process.versions.pnp) return path;
  return (load('pnpapi') as PnpApi).resolveVirtual(path) ?? path;
}
