import { getOrCreate } from '../../support/collections.js';
import type { TextNeedle } from '../search/marker.js';
import { type Content, mapRows } from './content.js';
import { isKnownPlain, type Row } from './grid.js';
import { makeStyle, namesTarget, type Style } from './style.js';

// The targets of links, which a golden keeps only in a transcript or when it is asked to.

function mapLinks<Kind extends Content>(content: Kind, change: (style: Style, target: string) => Style): Kind {
  const changed = new Map<Style, Style>();
  function changeStyle(style: Style): Style {
    const { link } = style;
    return link === null ? style : getOrCreate(changed, style, () => change(style, link));
  }
  const changeRow = (row: Row): Row => (hasLink(row) ? { ...row, styles: row.styles.map(changeStyle) } : row);
  const result = mapRows(content, (rows) => rows.map(changeRow));
  return changed.size > 0 ? result : content;
}

export function hasLink(row: Row): boolean {
  return !isKnownPlain(row) && row.styles.some((style) => style.link !== null);
}

/** Content in which links with different targets look different. */
export function withLinkTargets<Kind extends Content>(content: Kind): Kind {
  return mapLinks(content, (style, target) => (target === '' ? style : makeStyle(style, 'with target')));
}

/** Content whose links have no targets left to keep. */
export function forgetLinkTargets<Kind extends Content>(content: Kind): Kind {
  return mapLinks(content, (style) => makeStyle({ ...style, link: '' }));
}

/** Applies a mask for text to the targets too, since a link to a file holds the same path as its text. */
export function replaceInLinks<Kind extends Content>(
  content: Kind,
  needle: TextNeedle,
  replace: (match: string) => string,
): Kind {
  return mapLinks(content, (style, target) => {
    const link = target.replaceAll(needle, replace);
    return makeStyle({ ...style, link }, namesTarget(style) ? 'with target' : 'without target');
  });
}
