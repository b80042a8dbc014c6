// The caretaker as a Node script, for Windows. When its stdin ends, it removes the folders that are still guarded.
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';

const folders = new Set<string>();
for await (const line of createInterface({ input: process.stdin })) {
  const { folder, isGuarded } = JSON.parse(line) as { folder: string; isGuarded: boolean };
  if (isGuarded) folders.add(folder);
  else folders.delete(folder);
}
// A folder is locked until the programs in it have ended with their console.
for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
