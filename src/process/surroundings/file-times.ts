import { lstatSync, lutimesSync, readdirSync, type Stats } from 'node:fs';
import { sep } from 'node:path';

/** A name need not be UTF-8, so paths are bytes. */
function* entriesAt(path: Buffer): Generator<[Buffer, Stats]> {
  const stats = lstatSync(path);
  yield [path, stats];
  const names = stats.isDirectory() ? readdirSync(path, { encoding: 'buffer' }) : [];
  for (const name of names) yield* entriesAt(Buffer.concat([path, Buffer.from(sep), name]));
}

/** Gives a folder and all in it one time. */
export function setFileTimes(folder: string, time: Date): void {
  lutimesSync(folder, time, time);
  const storedMs = lstatSync(folder).mtimeMs;
  for (const [path, stats] of entriesAt(Buffer.from(folder))) {
    // A local clone shares files with the repository that it came from.
    const mayBeOutsideToo = stats.isFile() && stats.nlink > 1;
    // Git takes a file for changed once its time has been set, even to the same.
    if (!mayBeOutsideToo && stats.mtimeMs !== storedMs) lutimesSync(path, time, time);
  }
}
