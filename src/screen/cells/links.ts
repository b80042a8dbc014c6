import { getOrCreate } from '../../support/collections.js';
import type { TextNeedle } from '../search/marker.js';
import { type Grid, isKnownPlain, type Row } from './grid.js';
import { makeStyle, namesTarget, type Style } from './style.js';

// The targets of links, which a golden keeps only in a transcript or when it is asked to.

function mapLinks(grid: Grid, change: (style: Style, target: string) => Style): Grid {
  const changed = new Map<Style, Style>();
  function changeStyle(style: Style): Style {
    const { link } = style;
    return link === null ? style : getOrCreate(changed, style, () => change(style, link));
  }
  const rows = grid.rows.map((row) => (hasLink(row) ? { ...row, styles: row.styles.map(changeStyle) } : row));
  return changed.size > 0 ? { ...grid, rows } : grid;
}

export function hasLink(row: Row): boolean {
  return !isKnownPlain(row) && row.styles.some((style) => style.link !== null);
}

/** A grid in which links with different targets look different. */
export function withLinkTargets(grid: Grid): Grid {
  return mapLinks(grid, (style, target) => (target === '' ? style : makeStyle(style, 'with target')));
}

/** A grid whose links have no targets left to keep. */
export function forgetLinkTargets(grid: Grid): Grid {
  return mapLinks(grid, (style) => makeStyle({ ...style, link: '' }));
}

/** Applies a mask for text to the targets too, since a link to a file holds the same path as its text. */
export function replaceInLinks(grid: Grid, needle: TextNeedle, replace: (match: string) => string): Grid {
  return mapLinks(grid, (style, target) => {
    const link = target.replaceAll(needle, replace);
    return makeStyle({ ...style, link }, namesTarget(style) ? 'with target' : 'without target');
  });
}
