import { packageFile } from '../../support/package.js';
import { spawnTerminal } from '../../terminal/spawn.js';

/** Starts a few terminals for a dashboard to show. */
export async function spawnDemoTerminals(): Promise<void> {
  const program = packageFile('dist', 'dashboard-demo.js');
  for (const scene of ['progress', 'log', 'colors']) {
    const { session } = await spawnTerminal(process.execPath, [program, scene], { cols: 60, rows: 14 });
    session.relabel({ name: `demo ${scene}` });
  }
}
