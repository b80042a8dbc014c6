// Version managers keep their programs and caches in the real home, so under a temporary home they need variables that
// point there. Folders that may hold tokens, such as that of CARGO_HOME, are not passed on.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

type Variables = Readonly<Record<string, string | undefined>>;

/** Reads `HOME` first, because under Jest `os.homedir()` does not see what a test has set. */
export const realHome = (): string => process.env.HOME || homedir();

/** Where each tool keeps a folder or a file, for a home and its variables. */
function defaultPlaces(home: string, env: Variables): Record<string, string> {
  const isMac = process.platform === 'darwin';
  const localAppData = process.platform === 'win32' ? env.LOCALAPPDATA : undefined;
  const cache = env.XDG_CACHE_HOME || localAppData || join(home, '.cache');
  const systemCache = isMac ? join(home, 'Library/Caches') : cache;
  return {
    RUSTUP_HOME: join(home, '.rustup'),
    VOLTA_HOME: localAppData ? join(localAppData, 'Volta') : join(home, '.volta'),
    COREPACK_HOME: join(cache, 'node/corepack'),
    npm_config_cache: localAppData ? join(localAppData, 'npm-cache') : join(home, '.npm'),
    ASDF_DATA_DIR: join(home, '.asdf'),
    ASDF_CONFIG_FILE: join(home, '.asdfrc'),
    MISE_DATA_DIR: join(env.XDG_DATA_HOME || join(home, '.local/share'), 'mise'),
    MISE_CONFIG_DIR: join(env.XDG_CONFIG_HOME || join(home, '.config'), 'mise'),
    MISE_STATE_DIR: join(env.XDG_STATE_HOME || join(home, '.local/state'), 'mise'),
    MISE_CACHE_DIR: join(systemCache, 'mise'),
    GOCACHE: join(systemCache, 'go-build'),
    GOMODCACHE: join(env.GOPATH?.split(':')[0] || join(home, 'go'), 'pkg/mod'),
    PYTHONUSERBASE: join(home, '.local'),
  };
}

export const isToolVariable = (name: string): boolean => Object.hasOwn(defaultPlaces('', {}), name);

/** `~/.local` exists for many reasons, so for Python check its `lib`, which holds the packages. */
const isInUse = (name: string, place: string): boolean =>
  existsSync(name === 'PYTHONUSERBASE' ? join(place, 'lib') : place);

/** The variables for the user's installed tools. Omits a tool if the test has put its files in the temporary home. */
export function toolVariables(temporaryHome: string): Record<string, string> {
  const ownPlaces = defaultPlaces(temporaryHome, {});
  const entries = Object.entries(defaultPlaces(realHome(), process.env)).flatMap(([name, place]) => {
    const value = process.env[name] || (isInUse(name, place) ? place : undefined);
    return value && !isInUse(name, ownPlaces[name] ?? '') ? [[name, value] as const] : [];
  });
  const variables = Object.fromEntries(entries);
  // npm keeps its logs, which record each command line, in its cache. Keep them out of the real one.
  return variables.npm_config_cache
    ? { ...variables, npm_config_logs_dir: join(temporaryHome, '.npm/_logs') }
    : variables;
}
