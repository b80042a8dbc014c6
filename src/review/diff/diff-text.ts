import { drawChanges, listChanges } from '../../golden/changes.js';
import { printGolden } from '../../golden/print.js';
import { drawPicture } from '../../render/picture.js';
import { required } from '../../support/required.js';
import { visible } from '../../support/text.js';
import { summarize, titleOf, type GoldenChange, type GoldenDiff, type Group } from './golden-diff.js';

const MOST_NAMES = 10;

/** The words for a group: the exact changes of one golden, or what many have in common. */
export function describeGroup({ gist, members }: Group): string[] {
  if (members.length === 1) return listChanges(members[0].comparison?.changes ?? []);
  return [
    `The same change in ${members.length} goldens:`,
    ...gist.slice(0, 12).map((line) => `  ${line.slice(0, 300)}`),
    ...(gist.length > 12 ? [`  and ${gist.length - 12} more`] : []),
  ];
}

/** The names of the goldens that the first stands for. */
export function otherNames({ members }: Group): string[] {
  const names = members.slice(1, MOST_NAMES + 1).map((member) => visible(titleOf(member)));
  return members.length > MOST_NAMES + 1 ? [...names, `and ${members.length - MOST_NAMES - 1} more`] : names;
}

export function drawChange({ before, after, comparison }: GoldenChange, color: boolean): string {
  if (before && after && comparison) return drawChanges([before, after], comparison, ['Before', 'After'], color);
  const only = required(after ?? before);
  // Without colour, only the golden itself shows the styles.
  return color ? drawPicture(only, { color, isWhole: true }) : printGolden(only);
}

/** A diff for a terminal. */
export function diffToText(diff: GoldenDiff, color: boolean): string {
  const blocks = diff.groups.map((group) => {
    const [first] = group.members;
    const heading = `${first.status}: ${visible(titleOf(first))}`;
    const others = group.members.length > 1 ? ['', 'Also in:', ...otherNames(group).map((name) => `  ${name}`)] : [];
    return [
      color ? `\x1b[1m${heading}\x1b[0m` : heading,
      ...describeGroup(group).map((line) => `  ${line}`),
      '',
      drawChange(first, color),
      ...others,
    ].join('\n');
  });
  return [...blocks, `${summarize(diff)}.`].join('\n\n');
}
