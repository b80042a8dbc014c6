// Atomic writes: a user's file is either replaced completely or left unchanged.
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { uniqueName } from './names.js';

/** Resolves the symlinks in a path, even if the target file does not exist yet. */
export function followLinks(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  if (!lstatSync(path, { throwIfNoEntry: false })) return resolve(path);
  return followLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

function copyPermissions(from: Stats, to: string): void {
  // Only root can change a file's owner. It needs to when it runs in a container on a user's checkout.
  if (process.getuid?.() === 0 && from.uid !== 0) chownSync(to, from.uid, from.gid);
  chmodSync(to, from.mode);
}

/** Writes `content` to a temporary file beside `target`, calls `use` with its path, and then removes it. */
function withDraft(target: string, content: string | Buffer, use: (draft: string) => void): void {
  const existing = statSync(target, { throwIfNoEntry: false });
  // A rename would replace even a file that is marked read-only.
  if (existing) accessSync(target, constants.W_OK);
  mkdirSync(dirname(target), { recursive: true });
  const draft = join(dirname(target), `.ttysnap-${uniqueName()}.tmp`);
  try {
    writeFileSync(draft, content, { flag: 'wx', flush: true });
    if (existing) copyPermissions(existing, draft);
    use(draft);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Writes a file atomically, creating its folder if needed. Keeps the file's mode and any symlink to it. */
export function replaceFile(path: string, content: string | Buffer): void {
  const target = followLinks(path);
  withDraft(target, content, (draft) => renameSync(draft, target));
}

/** Throws as `replaceFile` would, and changes nothing. */
export function assertReplaceable(path: string, content: string | Buffer): void {
  withDraft(followLinks(path), content, () => {});
}

/** Removes the file that `replaceFile` made, and leaves any link that leads to it. */
export function removeFile(path: string): void {
  rmSync(followLinks(path), { force: true });
}
