import { drawChanges } from '../../../screen/diff/describe.js';
import { diff } from '../../../screen/diff/diff.js';
import { parseGolden } from '../../../screen/golden/parse.js';
import { printGolden } from '../../../screen/golden/print.js';
import { drawPicture, type PictureOptions } from '../../../screen/render/picture.js';
import { required } from '../../../support/collections.js';
import { paragraphs, visible } from '../../../support/text.js';
import {
  describeMove,
  describePlace,
  type GoldenChange,
  type GoldenDiff,
  type Group,
  summarize,
  SWAP_NOTE,
} from './golden-change.js';

const MOST_NAMES = 10;

/** Describes a group: the exact changes of one golden, or what many have in common. */
export function describeGroup({ gist, members }: Group): readonly string[] {
  if (members.length === 1) return gist;
  const headings = {
    changed: `The same change in ${members.length} goldens:`,
    added: `${members.length} added goldens are each like a removed one, but for:`,
    removed: `${members.length} removed goldens are each like an added one, but for:`,
  };
  return [headings[members[0].status], ...gist.map((line) => `  ${line}`)];
}

/** The names of the group's members after the first. One that was added or removed is never left out. */
export function otherNames({ members }: Group): string[] {
  const named = members.slice(1, members[0].status === 'changed' ? MOST_NAMES + 1 : undefined);
  const names = named.map((member) => visible(describePlace(member)));
  const unnamed = members.length - 1 - names.length;
  return unnamed > 0 ? [...names, `and ${unnamed} more`] : names;
}

export const headingOf = (change: GoldenChange): string => `${change.status}: ${visible(describePlace(change))}`;

/** What the terminal that shows a diff can do. */
export type Display = Pick<PictureOptions, 'color' | 'mostCols'>;

/** The change's `goldens` must have been kept. */
export function drawChange({ goldens }: GoldenChange, display: Display): string {
  const [before, after] = [goldens?.before, goldens?.after].map((text) => (text ? parseGolden(text) : undefined));
  if (before && after) {
    return drawChanges([before, after], diff(before, after), ['Before', 'After'], { ...display, mergesEqual: true });
  }
  const only = required(after ?? before);
  // Without colour, only the golden itself shows the styles.
  return display.color ? drawPicture(only, { ...display, isWhole: true }) : printGolden(only);
}

/** The heading of a group, and its changes. */
export function groupToWords(group: Group, { color }: Display): string[] {
  const heading = headingOf(group.members[0]);
  return [color ? `\x1b[1m${heading}\x1b[0m` : heading, ...describeGroup(group).map((line) => `  ${line}`)];
}

export function groupToText(group: Group, display: Display): string {
  const [first] = group.members;
  const others = otherNames(group).map((name) => `  ${name}`);
  return paragraphs(
    groupToWords(group, display),
    drawChange(first, display),
    others.length > 0 ? ['Also in:', ...others] : [],
  );
}

/** A line for each golden that only moved, and for each other snapshot that changed. */
export function listAsides({ moves, otherSnapshots }: GoldenDiff): string[] {
  return [
    ...moves.map((move) => `moved: ${describeMove(move)}`),
    ...(moves.some(({ mayBeSwapped }) => mayBeSwapped) ? [SWAP_NOTE] : []),
    ...otherSnapshots.map((place) => `not a golden, see git diff: ${describePlace(place)}`),
  ].map(visible);
}

/** A diff for a terminal. */
export function diffToText(diff: GoldenDiff, display: Display): string {
  const groups = diff.groups.map((group) => groupToText(group, display));
  return paragraphs(groups.join('\n\n'), listAsides(diff), `${summarize(diff)}.`);
}
