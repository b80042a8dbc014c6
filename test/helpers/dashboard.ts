import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { cliPath, type Project } from './project.js';

/** Starts Node in a project, until the end of the test. */
export function start(project: Project, args: string[], env = {}) {
  const child = spawn(process.execPath, args, { cwd: project.dir, env: { ...project.env, ...env } });
  onTestFinished(async () => {
    if (child.exitCode !== null || child.signalCode) {
      return;
    }
    child.kill('SIGCONT');
    child.kill();
    await once(child, 'exit');
  });
  return child;
}

export async function startDashboard(project: Project, ...args: string[]) {
  const child = start(project, [cliPath, 'dashboard', '--rescan-ms', '20', ...args]);
  return { child, url: String((await once(child.stdout, 'data'))[0]).trim() };
}
