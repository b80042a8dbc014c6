// The program that the watchdog starts when a process has died with terminals still open.
import { basename } from 'node:path';
import { text } from 'node:stream/consumers';
import { endFamily, removeHome } from './cleanup.js';
import { HOME_PREFIX } from './environment.js';
import { LinuxFamily, PortableFamily, type Family } from './process-tree.js';
import { usesLinux } from '../pty/pty.js';
import type { Charge } from './watchdog.js';

function familyOf({ tag, pid, started }: Charge): Family {
  // Without a start time, nothing proves that the pid is still ours; the tag does.
  if (!usesLinux()) return new PortableFamily(tag, undefined);
  const family = new LinuxFamily(tag);
  family.adopt(pid ?? -1, started ?? 0);
  return family;
}

const charges = new Map<string, Charge>();
for (const line of (await text(process.stdin)).split('\n').slice(0, -1)) {
  if (line === '') charges.clear();
  else for (const charge of [JSON.parse(line) as Charge]) charges.set(charge.tag, charge);
}
await Promise.allSettled(
  [...charges.values()]
    .filter((charge) => !charge.done)
    .map(async (charge) => {
      await endFamily(familyOf(charge), Promise.resolve(), 'SIGHUP');
      if (charge.home && basename(charge.home).startsWith(HOME_PREFIX)) removeHome(charge.home);
    }),
);
