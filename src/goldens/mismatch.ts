import { type Content, rowsOf } from '../screen/cells/content.js';
import { imagesOf } from '../screen/cells/images.js';
import { encodeImages } from '../screen/cells/stored-images.js';
import { printGolden } from '../screen/golden/print.js';
import type { Mismatch } from './call.js';
import type { ImageStore } from './slot.js';

/** The two sides of a failure, for a report. `store` has the pixels of an expected side that was read from a golden. */
export function sidesOf(expected: Content | undefined, actual: Content, store?: ImageStore): Omit<Mismatch, 'label'> {
  const goldens = { expected: expected && printGolden(expected), actual: printGolden(actual) };
  const rows = [expected ?? [], actual].flat().map((content) => ({ rows: rowsOf(content) }));
  const hashes = rows.flatMap(imagesOf).map(({ hash }) => hash);
  if (hashes.length === 0) return goldens;

  function readImages(): Map<string, Buffer> {
    const pngs = new Map(rows.flatMap((side) => [...encodeImages(side)]));
    for (const hash of hashes.filter((each) => !pngs.has(each))) {
      const stored = store?.read(hash);
      if (stored) pngs.set(hash, stored);
    }
    return pngs;
  }
  return { ...goldens, readImages };
}
