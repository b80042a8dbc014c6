import { here, run } from './measure.js';

/** It runs in a process of its own, since the setup file changes the environment. */
export async function components({ scaled, report }) {
  const [presses, mounts] = [scaled(1000), scaled(2000)];
  const { stdout } = await run(['--expose-gc', here('children/mounts.js'), String(presses), String(mounts)]);
  const { alone, together, listeners, timers, growth } = JSON.parse(stdout);
  report('a mock is called when `press` resolves', `${alone} of ${presses}`, alone === presses);
  report('the same with 20 mounted at once', `${together} of ${presses}`, together === presses);
  const left = `${listeners} listeners, ${timers} timers left; heap grew ${growth.toFixed(1)} MB`;
  report(`${mounts} mounts in a row`, left, listeners === 0 && timers === 0 && growth < 2);
}
