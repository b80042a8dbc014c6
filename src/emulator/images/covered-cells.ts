// Remembers what transparent pictures have been stamped over, since a stamp takes the place of a cell's contents.
import { IMAGE_CHAR, type StyledCell, type Tile, withTiles } from '../../screen/cells/images.js';
import { uncoverCell } from '../../screen/cells/uncover.js';
import { getOrCreate } from '../../support/collections.js';
import type { Stamp } from '../virtual-terminal.js';
import type { LivePicture } from './live-picture.js';

/** What shows through the transparent pixels of a stamped picture. */
export type ShowsThrough = 'nothing' | 'text' | 'text and images';

/** An animation may draw each frame over the last. Only this many of them count. */
const MOST_LAYERS = 8;

/** A program may paint the same image again any number of times, and that must not change a golden. */
function isRepaint(old: Tile, tile: Tile): boolean {
  const [oldHash, hash] = [old, tile].map(({ picture }) => (picture as LivePicture).pixels.summary.hash);
  return oldHash === hash && old.row === tile.row && old.col === tile.col;
}

/** What remains visible of a cell once `tile` lies over it. */
export function remainsOf(cell: StyledCell, tile: Tile, showsThrough: ShowsThrough): StyledCell {
  const { char, style } = uncoverCell(cell);
  const { tiles, ...untiled } = style;
  if (!tiles) return { char, style };
  const layers = showsThrough === 'text and images' ? tiles.filter((old) => !isRepaint(old, tile)) : [];
  const kept = layers.slice(-MOST_LAYERS).map((layer) => ({ ...layer, behind: undefined }));
  return { char: char === IMAGE_CHAR ? ' ' : char, style: kept.length > 0 ? withTiles(untiled, kept) : untiled };
}

export class CoveredCells {
  /** For each row, by the id of a picture, the cell under each of the picture's columns. */
  readonly #rows = new WeakMap<object, Map<number, readonly (StyledCell | undefined)[]>>();

  under(row: object, { pictureId, col }: Stamp): StyledCell | undefined {
    return this.#rows.get(row)?.get(pictureId)?.[col];
  }

  /** `shownIds` has the pictures that the row held until now. The others are forgotten. */
  remember(
    row: object,
    pictureId: number,
    cells: readonly (StyledCell | undefined)[],
    shownIds: ReadonlySet<unknown>,
  ): void {
    const byPicture = getOrCreate(this.#rows, row, () => new Map<number, readonly (StyledCell | undefined)[]>());
    for (const id of byPicture.keys()) {
      if (!shownIds.has(id)) byPicture.delete(id);
    }
    byPicture.set(pictureId, cells);
  }
}
