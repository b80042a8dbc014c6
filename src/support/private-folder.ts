import { lstatSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf } from './errors.js';
import { platform } from './platform.js';
import { quote } from './text.js';
import { invalid } from './validate.js';

/** macOS allows 104 bytes for the path of a socket, with its NUL. This leaves room for our file names. */
const MOST_FOLDER_BYTES = 103 - 24;

/** The folder for sockets of one kind: `chosen`, else under `XDG_RUNTIME_DIR`, else under the temp folder. */
export function socketFolder(chosen: string | undefined, kind: string): string {
  if (chosen) return resolve(chosen);
  const { XDG_RUNTIME_DIR, TMPDIR, TEMP } = process.env;
  const name = `ttysnap-${kind}-${process.getuid?.() ?? 'user'}`;
  const folders = [XDG_RUNTIME_DIR, TMPDIR, TEMP].flatMap((parent) => (parent ? [join(parent, name)] : []));
  const isShortEnough = (folder: string): boolean =>
    platform().isWindows || Buffer.byteLength(folder) <= MOST_FOLDER_BYTES;
  return folders.find(isShortEnough) ?? join('/tmp', name);
}

/** Creates the folder if needed. Throws if another user could enter it, or if its path is too long for a socket. */
export function ensurePrivate(folder: string): string {
  const refuse = (reason: string): never => {
    throw invalid(`The folder ${quote(folder, 300)} cannot hold ttysnap's sockets: ${reason}.`);
  };
  const isUnix = !platform().isWindows;
  if (isUnix && Buffer.byteLength(folder) > MOST_FOLDER_BYTES) {
    refuse(`its path is longer than ${MOST_FOLDER_BYTES} bytes`);
  }
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    refuse(messageOf(error));
  }
  const stats = lstatSync(folder);
  if (isUnix && (!stats.isDirectory() || stats.uid !== process.getuid?.())) refuse("it is a link or is another user's");
  if (isUnix && stats.mode & 0o077) refuse('other users can enter it. Run chmod 700 on it, or name a new folder');
  return folder;
}

/** The address to listen on or connect to for a socket file. On Windows, this is a named pipe. */
export function addressOf(path: string): string {
  return platform().isWindows ? `\\\\.\\pipe\\${path.replace(/[\\:]/g, '-')}` : path;
}
