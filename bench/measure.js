import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const run = (args, options) => promisify(execFile)(process.execPath, args, { maxBuffer: 2 ** 28, ...options });
export const medianBy = (items, valueOf) => items.toSorted((a, b) => valueOf(a) - valueOf(b))[items.length >> 1];
export const median = (values) => medianBy(values, (value) => value);

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each kind of work. They take turns, so that a slow spell of the machine hits all alike. */
export async function race(rounds, works, perTurn = 1) {
  const times = works.map(() => []);
  for (let round = -1; round < rounds; round++) {
    for (const [index, work] of works.entries()) {
      for (let step = 0; step < perTurn; step++) {
        const time = await timed(work);
        if (round >= 0) {
          times[index].push(time);
        }
      }
    }
  }
  return times.map(median);
}

const REPEATS = 5;

/**
 * Runs a race five times, and returns the times of the one whose ratio is the median. A process or a spell of the
 * machine can be slow for one side only, which more turns within one race do not even out.
 */
export async function medianRace(runRace) {
  const races = [];
  for (let count = 0; count < REPEATS; count++) {
    races.push(await runRace());
  }
  return medianBy(races, ([ours, other]) => ours / other);
}

/** Prints a row of the result table. Without a target, the row is only for information. */
export function report(work, [ours, other], unit, against, target) {
  const isSpeedup = target ? target.faster !== undefined : ours < other;
  const ratio = isSpeedup ? other / ours : ours / other;
  const holds = isSpeedup ? ratio >= target?.faster : ratio <= target?.most;
  const goal = target
    ? `${isSpeedup ? `≥ ${target.faster}` : `≤ ${target.most}`}× ${holds ? 'met' : 'MISSED'}`
    : 'none';
  const figure = (value) => `${Number(value.toPrecision(3))} ${unit}`;
  console.log(
    `| ${work} | ${figure(ours)} | ${against}: ${figure(other)} | ${Number(ratio.toPrecision(3))}×${isSpeedup ? ' faster' : ''} | ${goal} |`,
  );
  if (target && !holds) {
    process.exitCode = 1;
  }
}

/** As `report`, for a figure that is not compared with another. */
export function reportCount(work, count, unit, least) {
  console.log(`| ${work} | ${count} ${unit} | | | ≥ ${least} ${count >= least ? 'met' : 'MISSED'} |`);
  if (count < least) {
    process.exitCode = 1;
  }
}
