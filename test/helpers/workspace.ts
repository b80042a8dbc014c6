import { mkdirSync, symlinkSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { spawnTerminal, type TerminalOptions } from '../../src/index.js';
import { cliPath, Project } from './project.js';

/** A folder whose runtime is ended with the test, and with `ttysnap` on its PATH. */
export const workspace = (files?: Record<string, string>) => withTabs(new Project(files));

export function withTabs<Kind extends Project>(project: Kind) {
  mkdirSync(project.path('.bin'));
  symlinkSync(cliPath, project.path('.bin/ttysnap'));
  project.env.PATH = `${project.path('.bin')}:${project.env.PATH}`;
  onTestFinished(async () => void (await project.cli('close', '--all')));
  return project;
}

export const json = async (project: Project, ...args: string[]) =>
  JSON.parse((await project.cli('--json', ...args)).stdout);

export function batch(project: Project, lines: string, ...flags: string[]) {
  project.write({ '.bin/lines': lines });
  return project.exec('sh', ['-c', 'ttysnap batch "$@" <.bin/lines', 'sh', ...flags]);
}

/** The command, as a person runs it in a terminal. */
export const inTerminal = (project: Project, args: string[], options?: TerminalOptions) =>
  spawnTerminal(process.execPath, [cliPath, ...args], {
    cwd: project.dir,
    env: project.env,
    cols: 70,
    rows: 12,
    ...options,
  });
