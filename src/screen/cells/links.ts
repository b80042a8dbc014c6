// The targets of links.
import { required } from '../../support/collections.js';
import { escapeRegExp } from '../../support/text.js';
import type { TextNeedle } from '../search/marker.js';
import { type Content, hasStyleWhere, mapStyles } from './content.js';
import type { Row } from './grid.js';
import { restyle, type Style } from './style.js';

const isLink = ({ link }: Style): boolean => link !== null;

export const hasTarget = ({ link }: Style): boolean => link !== null && link !== '';

export const hasLink = (row: Row): boolean => hasStyleWhere(row, isLink);

/** Adds each link's target to its style words, so that links with different targets compare as different. */
export function withLinkTargets<Kind extends Content>(content: Kind): Kind {
  return mapStyles(content, hasTarget, (style) => restyle(style, {}, { target: true }));
}

/** Clears the target of every link. */
export function forgetLinkTargets<Kind extends Content>(content: Kind): Kind {
  return mapStyles(content, hasTarget, (style) => restyle(style, { link: '' }));
}

/** Applies a text mask to link targets too, since a link to a file holds the same path as its text. */
export function replaceInLinks<Kind extends Content>(
  content: Kind,
  needle: TextNeedle,
  replace: (match: string) => string,
): Kind {
  return mapStyles(content, hasTarget, (style) => restyle(style, { link: style.link?.replaceAll(needle, replace) }));
}

/** Matches a character of a path in a URL, where programs differ in what they percent-encode. */
function patternInUrl(char: string): string {
  if (char === '/' || char === '\\') return '[/\\\\]';
  const eitherCase = (digit: string): string => `[${digit}${digit.toUpperCase()}]`;
  const encoded = Buffer.from(char).toString('hex').replace(/../g, '%$&').replace(/[a-f]/g, eitherCase);
  return `(?:${escapeRegExp(char)}|${encoded})`;
}

/** Matches the start of a `file:` URL of a folder, or of anything in it. */
function startOfUrlsIn(folders: readonly string[]): RegExp {
  if (folders.length === 0) return /(?!)/;
  const paths = folders.map((folder) => Array.from(folder.replace(/^\//, ''), patternInUrl).join(''));
  return new RegExp(`^file:(?://[\\w.-]*)?/(?:${paths.join('|')})(?=[/\\\\#?]|$)`);
}

/**
 * Writes each `file:` target under the working folder as `file://<cwd>/…`, so that it is the same in every checkout.
 * `folders` has that folder's spellings. Returns the same object if there is no such target.
 */
export function withRelativeLinks<Kind extends Content>(content: Kind, folders: () => readonly string[]): Kind {
  let start: RegExp | undefined;
  function isInFolder({ link }: Style): boolean {
    if (!link?.startsWith('file:')) return false;
    start ??= startOfUrlsIn(folders());
    return start.test(link);
  }
  return mapStyles(content, isInFolder, (style) =>
    restyle(style, { link: style.link?.replace(required(start), 'file://<cwd>') }),
  );
}
