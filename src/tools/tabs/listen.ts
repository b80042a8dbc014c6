import { once } from 'node:events';
import { existsSync, linkSync, lstatSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { connect, type Server } from 'node:net';
import { errnoOf } from '../../support/errors.js';
import { platform } from '../../support/platform.js';
import { addressOf } from '../../support/private-folder.js';

/** A claim this old was left by a runtime that died while taking over. */
const CLAIM_LIFETIME_MS = 60_000;

/** The right to listen on a path, which one server has at a time. */
export interface SocketLease {
  /** Whether the path still points to this server's socket. */
  isHeld(): boolean;
  leave(): void;
}

function succeeds(action: () => void): boolean {
  try {
    action();
    return true;
  } catch (error) {
    if (errnoOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/** Takes a lock by creating a folder. If several processes try at once, only one succeeds. */
function takeClaim(claim: string): boolean {
  const claimedAt = lstatSync(claim, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
  if (Date.now() - claimedAt > CLAIM_LIFETIME_MS) rmSync(claim, { recursive: true, force: true });
  return succeeds(() => mkdirSync(claim));
}

function isRefused(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => {
      socket.destroy();
      resolve(false);
    });
    socket.on('error', (error) => resolve(errnoOf(error) !== 'EAGAIN'));
  });
}

/**
 * Makes `server` the only listener on `path`. Returns undefined if another server has the path.
 *
 * The socket listens under a unique name and is then hard-linked into place, which only one process can do. A dead
 * socket is replaced by the first process to lock that exact file, so nobody can remove a live socket by mistake.
 */
export async function listenAlone(server: Server, path: string): Promise<SocketLease | undefined> {
  if (platform().isWindows) {
    return once(server.listen(addressOf(path)), 'listening').then(
      () => ({ isHeld: () => true, leave: () => {} }),
      () => undefined,
    );
  }
  const own = path.replace(/sock$/, process.pid.toString(36));
  rmSync(own, { force: true });
  await once(server.listen(own), 'listening');
  const { ino } = lstatSync(own);
  let claim: string | undefined;
  try {
    while (!succeeds(() => linkSync(own, path))) {
      const found = lstatSync(path, { bigint: true, throwIfNoEntry: false });
      if (!found) continue;
      if (!(await isRefused(path))) return undefined;
      claim = `${path}.${found.ino}-${found.mtimeNs}`;
      if (!takeClaim(claim)) return undefined;
      if (lstatSync(path, { throwIfNoEntry: false, bigint: true })?.mtimeNs !== found.mtimeNs) continue;
      renameSync(own, path);
      break;
    }
  } finally {
    rmSync(own, { force: true });
  }
  const isHeld = (): boolean => existsSync(path) && lstatSync(path, { throwIfNoEntry: false })?.ino === ino;
  const leave = (): void => {
    if (isHeld()) rmSync(path, { force: true });
    if (claim) rmSync(claim, { recursive: true, force: true });
  };
  return { isHeld, leave };
}
