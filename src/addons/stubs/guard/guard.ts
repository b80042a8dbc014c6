// Loaded first in each Node process and worker of a program that has `commands` or `modules`. It adds itself to every
// process and worker that they start, and hides itself from the program.
import { existsSync, realpathSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { isMainThread, parentPort, type WorkerOptions } from 'node:worker_threads';
import { load } from '../../../support/package.js';
import { Patches } from '../../../support/patches.js';
import type { StandInSettings } from '../../node/messages.js';
import { interceptSpawns } from '../intercept-spawns.js';
import { guardChild, withGuardOption } from './redirect.js';
import { replaceModules } from './replace-modules.js';
import { guardOption, type GuardSettings } from './settings.js';

function hideOwnOption(settings: GuardSettings): void {
  const others = process.env.NODE_OPTIONS?.replace(guardOption(settings), '').trim();
  if (others) process.env.NODE_OPTIONS = others;
  else delete process.env.NODE_OPTIONS;
  const index = process.execArgv.indexOf(settings.file);
  if (index > 0) process.execArgv.splice(index - 1, 2);
}

/** A worker loads what its parent was started with, unless it is given flags or variables of its own. */
function guardWorker(options: WorkerOptions | undefined, settings: GuardSettings): WorkerOptions | undefined {
  if (options?.execArgv) return { ...options, execArgv: ['--require', settings.file, ...options.execArgv] };
  return typeof options?.env === 'object' ? { ...options, env: withGuardOption(options.env, settings) } : options;
}

function guardWorkers(patches: Patches, settings: GuardSettings): void {
  const threads = load('node:worker_threads') as typeof import('node:worker_threads');
  const value = new Proxy(threads.Worker, {
    construct: (Worker, [file, options], derived) =>
      Reflect.construct(Worker, [file, guardWorker(options as WorkerOptions | undefined, settings)], derived) as object,
  });
  patches.define(threads, 'Worker', { value, writable: true });
  syncBuiltinESMExports();
}

const installedPackageOf = (path: string): string | undefined =>
  /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(path)?.[0];

/** An installed tool that the program runs as a command, such as npm or tsc, keeps its own modules. */
function isAnotherTool({ entry }: StandInSettings): boolean {
  const [, script = ''] = process.argv;
  if (!isMainThread || process.env.NODE_CHANNEL_FD || process.send || !existsSync(script)) return false;
  const tool = installedPackageOf(realpathSync(script));
  return tool !== undefined && tool !== installedPackageOf(realpathSync(entry));
}

export function install(settings: GuardSettings): void {
  // The thread in which Node runs the hooks of `module.register` has no port.
  if (!isMainThread && !parentPort) return;
  hideOwnOption(settings);
  const patches = new Patches();
  interceptSpawns(patches, (launch) => guardChild(launch, settings));
  if (settings.standIns && !isAnotherTool(settings.standIns)) replaceModules(settings.standIns);
  guardWorkers(patches, settings);
}
