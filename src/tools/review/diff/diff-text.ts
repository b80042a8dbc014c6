import { drawChanges } from '../../../screen/diff/describe.js';
import { diff } from '../../../screen/diff/diff.js';
import { parseGolden } from '../../../screen/golden/parse.js';
import { printGolden } from '../../../screen/golden/print.js';
import { drawPicture } from '../../../screen/render/picture.js';
import { required } from '../../../support/collections.js';
import { paragraphs, visible } from '../../../support/text.js';
import {
  describeMove,
  describePlace,
  type GoldenChange,
  type GoldenDiff,
  type Group,
  summarize,
  titleOf,
} from './golden-change.js';

const MOST_NAMES = 10;

/** Describes a group: the exact changes of one golden, or what many have in common. */
export function describeGroup({ gist, members }: Group): readonly string[] {
  if (members.length === 1) return gist;
  return [`The same change in ${members.length} goldens:`, ...gist.map((line) => `  ${line}`)];
}

/** The names of the group's members after the first. A golden that has moved is never left out. */
export function otherNames({ members }: Group): string[] {
  const named = members.slice(1).filter(({ from }, index) => index < MOST_NAMES || from);
  const names = named.map((member) => visible(titleOf(member)));
  const unnamed = members.length - 1 - named.length;
  return unnamed > 0 ? [...names, `and ${unnamed} more`] : names;
}

export const headingOf = (change: GoldenChange): string => `${change.status}: ${visible(titleOf(change))}`;

/** The change's `goldens` must have been kept. */
export function drawChange({ goldens }: GoldenChange, color: boolean): string {
  const [before, after] = [goldens?.before, goldens?.after].map((text) => (text ? parseGolden(text) : undefined));
  if (before && after) return drawChanges([before, after], diff(before, after), ['Before', 'After'], color);
  const only = required(after ?? before);
  // Without colour, only the golden itself shows the styles.
  return color ? drawPicture(only, { color, isWhole: true }) : printGolden(only);
}

/** The heading of a group, and its changes. */
export function groupToWords(group: Group, color: boolean): string[] {
  const heading = headingOf(group.members[0]);
  return [color ? `\x1b[1m${heading}\x1b[0m` : heading, ...describeGroup(group).map((line) => `  ${line}`)];
}

export function groupToText(group: Group, color: boolean): string {
  const [first] = group.members;
  const others = otherNames(group).map((name) => `  ${name}`);
  return paragraphs(
    groupToWords(group, color),
    drawChange(first, color),
    others.length > 0 ? ['Also in:', ...others] : [],
  );
}

/** A line for each golden that only moved, and for each other snapshot that changed. */
export function listAsides({ moves, otherSnapshots }: GoldenDiff): string[] {
  return [
    ...moves.map((move) => `moved: ${describeMove(move)}`),
    ...otherSnapshots.map((place) => `not a golden, see git diff: ${describePlace(place)}`),
  ].map(visible);
}

/** A diff for a terminal. */
export function diffToText(diff: GoldenDiff, color: boolean): string {
  const groups = diff.groups.map((group) => groupToText(group, color));
  return paragraphs(groups.join('\n\n'), listAsides(diff), `${summarize(diff)}.`);
}
