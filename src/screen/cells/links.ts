// Link targets. A golden stores them only for a transcript, or on request.
import { getOrCreate } from '../../support/collections.js';
import type { TextNeedle } from '../search/marker.js';
import { type Content, mapRows } from './content.js';
import { isKnownPlain, type Row } from './grid.js';
import { makeStyle, namesTarget, type Style } from './style.js';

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

/** Adds each link's target to its style words, so that links with different targets compare as different. */
export function withLinkTargets<Kind extends Content>(content: Kind): Kind {
  return mapLinks(content, (style, target) => (target === '' ? style : makeStyle(style, 'with target')));
}

/** Clears the target of every link. */
export function forgetLinkTargets<Kind extends Content>(content: Kind): Kind {
  return mapLinks(content, (style) => makeStyle({ ...style, link: '' }));
}

/** Applies a text mask to link targets too, since a link to a file holds the same path as its text. */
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
