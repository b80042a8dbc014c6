// A test often keeps a plain snapshot beside its goldens, such as a list of files. A diff must not silently skip it.
import { isSnapFile } from '../../../goldens/storage/find.js';
import { mayHoldGolden } from '../../../goldens/storage/signs.js';
import { snapEntriesOf } from '../../../goldens/storage/snap-entries.js';
import { IMAGE_LINE_START } from '../../../screen/golden/parse-images.js';
import type { ChangedFile } from './changed-files.js';

const LINE_OF_A_GOLDEN = new RegExp(
  String.raw`^[ \t]*(?:[┌│├└*]|${IMAGE_LINE_START}).*|(?:screen (?:v\d+ )?\d+x\d+|transcript (?:v\d+ )?(?:exit|signal|running)).*`,
  'gm',
);

/** What each entry holds besides goldens. Entries that hold only goldens are left out. */
function plainPartsOf(text: string): Map<string, string> {
  const parts = new Map<string, string>();
  for (const { key, value } of snapEntriesOf(text)) {
    const rest = mayHoldGolden(value) ? value.replace(LINE_OF_A_GOLDEN, '').replace(/^\s+/gm, '') : value;
    if (rest !== '') parts.set(key, rest.replaceAll('\r\n', '\n'));
  }
  return parts;
}

/** The keys of a `.snap` file under which something other than a golden was changed, added or removed. */
export function otherChangedKeys({ path, before, after }: ChangedFile): string[] {
  if (!isSnapFile(path)) return [];
  const old = plainPartsOf(before);
  const current = plainPartsOf(after);
  return [...new Set([...current.keys(), ...old.keys()])].filter((key) => old.get(key) !== current.get(key));
}
