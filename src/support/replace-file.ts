// A user's file is replaced whole, or left as it was.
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

/** The file that a path leads to through links, even if that file is yet to be made. */
export function followLinks(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  if (!lstatSync(path, { throwIfNoEntry: false })) return resolve(path);
  return followLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

function copyPermissions(from: Stats, to: string): void {
  // Only root may give a file away, as it must in a container that works on a user's checkout.
  if (process.getuid?.() === 0 && from.uid !== 0) chownSync(to, from.uid, from.gid);
  chmodSync(to, from.mode);
}

/** Writes `content` to a new file beside `target`, and lets `use` have that file before it is removed. */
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

/** Writes a file in one step, and makes its folder. It keeps the file's mode, and any link that leads to it. */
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
