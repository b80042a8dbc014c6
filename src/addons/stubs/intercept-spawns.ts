// Lets one function see and change each process that `node:child_process` is about to start.
import type { ChildProcess } from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { load } from '../../support/package.js';
import type { Patches } from '../../support/patches.js';
import { realProcess } from '../../support/real-process.js';
import { isRecord } from '../../support/validate.js';

export interface Launch {
  readonly file: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Whether `file` is a shell command line. */
  readonly isScript?: boolean | undefined;
  /** Whether `file` is the shell that Node has chosen to run a command line. */
  readonly isOwnShell?: boolean | undefined;
}

/** What Node passes to `ChildProcess.prototype.spawn`, through which every asynchronous call goes. */
interface SpawnRequest {
  readonly file: string;
  /** The first argument is the program's name. */
  readonly args: readonly string[];
  readonly envPairs?: readonly string[];
  readonly shell?: unknown;
}

interface SyncOptions {
  readonly env?: Launch['env'];
  readonly shell?: unknown;
}

type Change = (launch: Launch) => Launch;

function changeRequest(request: SpawnRequest, change: Change): SpawnRequest {
  const [name = '', ...args] = request.args;
  const env = Object.fromEntries(
    (request.envPairs ?? []).map((pair) => pair.split(/(?<=.)=(.*)/s, 2)),
  ) as Launch['env'];
  const launch = change({ file: request.file, args, env, isOwnShell: Boolean(request.shell) });
  const envPairs = Object.entries(launch.env).map(([variable, value]) => `${variable}=${value}`);
  return { ...request, file: launch.file, args: [name, ...launch.args], envPairs };
}

/** Includes inherited properties, as Node does. */
function variablesIn(env: Launch['env']): Launch['env'] {
  const variables: Record<string, string> = {};
  for (const name in env) if (env[name] !== undefined) variables[name] = String(env[name]);
  return variables;
}

/** Applies `change` to the arguments of a synchronous call. Invalid arguments are left for Node to reject. */
function changeCall(given: unknown[], takesArgs: boolean, change: Change): unknown[] {
  const [file, second, third] = given;
  const hasArgs = takesArgs && !isRecord(second);
  const args = (hasArgs ? second : undefined) ?? [];
  const options = ((hasArgs ? third : second) ?? {}) as SyncOptions;
  if (typeof file !== 'string' || !Array.isArray(args) || !isRecord(options as unknown)) return given;
  const env = variablesIn(options.env ?? realProcess().env);
  const launch = change({ file, args: args.map(String), env, isScript: !takesArgs || Boolean(options.shell) });
  return [launch.file, ...(takesArgs ? [launch.args] : []), { ...options, env: launch.env }];
}

/** `onStart` is called with each child that is started asynchronously. */
export function interceptSpawns(patches: Patches, change: Change, onStart?: (child: ChildProcess) => void): void {
  const childProcess = load('node:child_process') as typeof import('node:child_process');
  patches.override(childProcess.ChildProcess.prototype, 'spawn', (spawn, [request], child) => {
    const result: unknown = spawn(changeRequest(request as SpawnRequest, change));
    onStart?.(child as ChildProcess);
    return result;
  });
  for (const name of ['spawnSync', 'execFileSync', 'execSync']) {
    patches.override(childProcess, name, (call, args) => call(...changeCall(args, name !== 'execSync', change)));
  }
  syncBuiltinESMExports();
}
