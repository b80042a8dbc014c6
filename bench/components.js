// It runs in a process of its own, since the setup file changes the environment.
import { here, medianRace, report, run } from './measure.js';

async function raceInNewProcess() {
  const { stdout } = await run([here('children/components.js')]);
  return JSON.parse(stdout);
}

export async function components() {
  const [mounted, library, spawned] = await medianRace(raceInNewProcess);
  report('an Ink menu and five keys, mounted', [mounted, library], 'ms', 'ink-testing-library', { most: 1.5 });
  report('an Ink menu and five keys, mounted', [mounted, spawned], 'ms', 'spawned', { faster: 15 });
}
