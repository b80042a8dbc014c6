// Runtimes such as tokio, asyncio and libuv use Unix sockets internally. Only the kernel's list of peers distinguishes
// those from a connection to an outside server: consecutive inode numbers prove nothing.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { systemPath } from '../../support/platform.js';
import { listIds, readLink } from './proc.js';
import type { WakeSource } from './wake-sources.js';

const LISTENING_FLAG = 0x10000;
const MOST_REMEMBERED = 4096;

const NOT_UNIX: WakeSource = { reason: 'waits on a network socket' };
const OUTSIDE: WakeSource = { reason: 'waits on a Unix socket whose other end is outside the program' };
const NO_PEERS: WakeSource = {
  reason: 'waits on a Unix socket, and ss (from iproute2) did not tell who is at its other end',
};

/** The flags of a Unix socket, or undefined for another kind of socket. */
function flagsOf(folder: string, inode: string): number | undefined {
  try {
    const rows = readFileSync(`${folder}/net/unix`, 'latin1').split('\n');
    const fields = rows.map((row) => row.split(/ +/)).find((each) => each[6] === inode);
    return fields && parseInt(fields[3] ?? '', 16);
  } catch {
    return undefined;
  }
}

/** Reads `ss -xaH`. A row ends with the socket's inode, the peer's path and the peer's inode. */
export function parsePeers(listing: string): Map<string, string> {
  // A path may contain spaces, so only rows in which the peer has no path (`*`) can be split reliably.
  const rows = listing.matchAll(/^u_\w+ +ESTAB .* (\d+) +\* (\d+) *$/gm);
  return new Map(Array.from(rows, ([, inode = '', peer = '']) => [inode, peer]));
}

function listPeers(): Map<string, string> | undefined {
  try {
    const env = { PATH: `${systemPath()}:/sbin:/usr/sbin` };
    const options = { cwd: '/', env, encoding: 'latin1', stdio: 'pipe', maxBuffer: Infinity } as const;
    return parsePeers(execFileSync('ss', ['-xaHn'], options));
  } catch {
    return undefined;
  }
}

function socketsOf(pid: number): string[] {
  const links = listIds(`/proc/${pid}/fd`).map((fd) => readLink(`/proc/${pid}/fd/${fd}`));
  return links.flatMap((link) => /^socket:\[(\d+)\]$/.exec(link ?? '')?.[1] ?? []);
}

/** The sockets of one program. Each is looked up once, since `ss` takes longer than a whole step. */
export class UnixSockets {
  readonly #members: () => readonly number[];
  readonly #wakeSources = new Map<string, WakeSource | undefined>();

  constructor(members: () => readonly number[]) {
    this.#members = members;
  }

  /** Returns undefined for a listening socket, or if the program holds both ends. */
  wakeSourceAt(folder: string, inode: string): WakeSource | undefined {
    if (this.#wakeSources.size > MOST_REMEMBERED) this.#wakeSources.clear();
    if (!this.#wakeSources.has(inode)) this.#wakeSources.set(inode, this.#lookUp(folder, inode));
    return this.#wakeSources.get(inode);
  }

  #lookUp(folder: string, inode: string): WakeSource | undefined {
    const flags = flagsOf(folder, inode);
    if (flags === undefined) return NOT_UNIX;
    if (flags & LISTENING_FLAG) return undefined;
    const peers = listPeers();
    if (!peers) return NO_PEERS;
    const own = new Set(this.#members().flatMap(socketsOf));
    const pairs = [...peers].filter(([one, other]) => own.has(one) && own.has(other));
    for (const end of pairs.flat()) this.#wakeSources.set(end, undefined);
    return pairs.flat().includes(inode) ? undefined : OUTSIDE;
  }
}
