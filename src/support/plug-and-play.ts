// Yarn Plug'n'Play has no node_modules. Node finds modules through hooks that Yarn adds to NODE_OPTIONS, and some paths
// that the hooks return exist only in processes that load the hooks.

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

/** Turns a virtual Yarn path into one that any program can open. `load` must belong to a module that Yarn installed. */
export function pathOnDisk(path: string, load: NodeJS.Require): string {
  if (!path.includes('__virtual__') || !process.versions.pnp) return path;
  return (load('pnpapi') as PnpApi).resolveVirtual(path) ?? path;
}
