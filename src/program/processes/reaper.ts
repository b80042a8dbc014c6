// The program that the watchdog starts when a process has died with terminals still open.
import { text } from 'node:stream/consumers';
import { platform } from '../../support/platform.js';
import { LinuxProcessTree } from '../linux/linux-process-tree.js';
import { endProcessTree } from './cleanup.js';
import { PortableProcessTree } from './portable-process-tree.js';
import type { ProcessTree } from './process-tree.js';
import { removeTempFolder } from './temp-folder.js';
import type { WatchedTerminal } from './watchdog.js';

function treeOf({ tag, pid, started }: WatchedTerminal): ProcessTree {
  // Without a start time, nothing proves that the pid is still ours; the tag does.
  if (!platform().isLinux) return new PortableProcessTree(tag);
  const tree = new LinuxProcessTree(tag);
  tree.adopt(pid ?? -1, started ?? 0);
  return tree;
}

const terminals = new Map<string, WatchedTerminal>();
for (const line of (await text(process.stdin)).split('\n').slice(0, -1)) {
  if (line === '') {
    terminals.clear();
    continue;
  }
  const terminal = JSON.parse(line) as WatchedTerminal;
  terminals.set(terminal.tag, terminal);
}
await Promise.allSettled(
  [...terminals.values()]
    .filter((terminal) => !terminal.done)
    .map(async (terminal) => {
      await endProcessTree(treeOf(terminal), Promise.resolve(), 'SIGHUP');
      for (const folder of terminal.folders ?? []) removeTempFolder(folder);
    }),
);
