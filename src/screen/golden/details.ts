// What format 2 keeps and format 1 does not. A terminal's cells carry these details, but they count in a comparison or a
// golden only once `withDetails` has brought them out.
import { getOrCreate } from '../../support/collections.js';
import { type Content, hasStyleWhere, mapStyles, rowsOf } from '../cells/content.js';
import type { Grid, RedefinedColors } from '../cells/grid.js';
import { type Picture, type Tile, withTiles } from '../cells/images.js';
import { hasTarget, withLinkTargets, withRelativeLinks } from '../cells/links.js';
import { lookOf } from '../cells/look.js';
import { restyle, type Style } from '../cells/style.js';
import { uncover } from '../cells/uncover.js';

const hasUnderlineColor = ({ underline, underlineColor }: Style): boolean => underline && underlineColor !== undefined;

const hasAspect = ({ tiles }: Style): boolean => tiles?.some(({ picture }) => picture.aspect !== undefined) ?? false;

const isUncovered = ({ tiles }: Style): boolean => tiles?.some(({ under }) => under === 'uncovered') ?? false;

const picturesWithAspect = new WeakMap<Picture, Picture>();

function tileWithAspect(tile: Tile): Tile {
  const { picture } = tile;
  const create = (): Picture => ({
    describe: (cells) => ({ ...picture.describe(cells), aspect: picture.aspect }),
    draw: () => picture.draw(),
    encode: (cells) => picture.encode(cells),
  });
  return picture.aspect === undefined ? tile : { ...tile, picture: getOrCreate(picturesWithAspect, picture, create) };
}

function withCellDetails<Kind extends Content>(content: Kind): Kind {
  const colored = mapStyles(content, hasUnderlineColor, (style) => restyle(style, {}, { underlineColor: true }));
  return mapStyles(colored, hasAspect, (style) => withTiles(style, style.tiles?.map(tileWithAspect) ?? []));
}

/** Leaves out each colour of the palette that no cell shows. */
function colorsInUse({ rows, colors }: Grid): RedefinedColors | undefined {
  if (!colors) return undefined;
  const used = new Set<string | undefined>(['foreground', 'background']);
  for (const style of new Set(rows.flatMap((row) => lookOf(row).styles))) {
    used.add(style.fg).add(style.bg).add(style.underlineColor);
  }
  const entries = Object.entries(colors).filter(([name]) => used.has(name));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/**
 * Brings out the details of content that has been uncovered and masked. The result is in format 2 only if it has any.
 * `folders` gives the spellings of the program's working folder.
 */
export function withDetails(content: Content, folders: () => readonly string[]): Content {
  if (content.format !== undefined) return content;
  const detailed = withCellDetails(withRelativeLinks(content, folders));
  const has = (predicate: (style: Style) => boolean): boolean =>
    rowsOf(detailed).some((row) => hasStyleWhere(row, predicate));
  const hasCellDetails = detailed !== content || has(isUncovered);
  if (detailed.kind === 'transcript') return hasCellDetails ? { ...detailed, format: 2 } : content;
  const colors = colorsInUse(detailed);
  return hasCellDetails || colors || has(hasTarget) ? { ...withLinkTargets(detailed), colors, format: 2 } : content;
}

/** Content with all the details that a picture can show. */
export function asDrawn<Kind extends Content>(content: Kind): Kind {
  return content.format === undefined ? { ...withCellDetails(uncover(content)), format: 2 } : content;
}
