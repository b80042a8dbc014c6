import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CommandHandlers, GuardMaker, Invocation } from '../../process/commands.js';
import { omit } from '../../support/collections.js';
import { packageFile } from '../../support/package.js';
import type { StandInSettings } from '../node/messages.js';
import { CommandStubs } from './command-stubs.js';
import { guardProgram } from './guard/redirect.js';
import type { GuardSettings } from './guard/settings.js';

/** The settings are written to a file, so that they reach a process whatever happens to its environment variables. */
function writeGuard(folder: string, contents: Omit<GuardSettings, 'file'>): GuardSettings {
  const settings = { ...contents, file: join(folder, 'guard.cjs') };
  const guard = JSON.stringify(packageFile('dist', 'guard.cjs'));
  writeFileSync(settings.file, `require(${guard}).install(${JSON.stringify(settings)});\n`);
  return settings;
}

/** Returns undefined for a program that has no stubs and no stand-ins. */
export function guardFor(commands: CommandHandlers = {}, standIns?: StandInSettings): GuardMaker | undefined {
  const hasStubs = Object.keys(commands).length > 0;
  if (!hasStubs && !standIns) return undefined;
  return (folder, onFailure) => {
    const stubs = hasStubs ? new CommandStubs(commands, folder, onFailure) : undefined;
    function redirect({ command, args, env }: Invocation): Invocation {
      const settings = writeGuard(folder, { stubs: stubs?.describeFor(env), standIns });
      const launch = guardProgram({ file: command, args, env: omit(env, stubs ? ['BASH_ENV'] : []) }, settings);
      return { command, args: launch.args, env: launch.env as Record<string, string> };
    }
    return { stubs, redirect, close: () => stubs?.close() };
  };
}
