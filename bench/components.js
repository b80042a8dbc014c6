// It runs in a process of its own, since the setup file changes the environment.
import { here, report, run } from './measure.js';

export async function components() {
  const [mounted, library, spawned] = JSON.parse((await run([here('children/components.js')])).stdout);
  report('an Ink menu and five keys, mounted', [mounted, library], 'ms', 'ink-testing-library', { most: 1.5 });
  report('an Ink menu and five keys, mounted', [mounted, spawned], 'ms', 'spawned', { faster: 15 });
}
