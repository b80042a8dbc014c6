// All text from a screen, a test or a path goes inside a code block, where Markdown, HTML and mentions do nothing.
import { count, visible } from '../../support/text.js';
import { describeGroup, drawChange, otherNames } from './diff-text.js';
import { summarize, titleOf, type GoldenDiff, type Group } from './golden-diff.js';

/** A comment may have 65,536 characters, and a job summary more. */
const MOST_BYTES = 60_000;

function codeBlock(lines: readonly string[]): string {
  const text = lines.join('\n');
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2) + 1);
  return `${fence}text\n${text}\n${fence}`;
}

function words(group: Group): string {
  const [first] = group.members;
  const others = otherNames(group).map((name) => `  also in ${name}`);
  return codeBlock([
    `${first.status}: ${visible(titleOf(first))}`,
    ...describeGroup(group).map((line) => `  ${line}`),
    ...others,
  ]);
}

/** A diff for a pull-request comment or a job summary. Words come first; pictures take the room that is left. */
export function diffToMarkdown(diff: GoldenDiff): string {
  let room = MOST_BYTES;
  const fits = (text: string): boolean =>
    Buffer.byteLength(text) + 2 <= room && (room -= Buffer.byteLength(text) + 2) >= 0;
  const problems = [...diff.problems, ...diff.oldProblems]
    .slice(0, 20)
    .map(({ file, line, reason }) => visible(`${file}:${line}: ${reason}`).slice(0, 500));
  const opening = [
    `### Terminal snapshots: ${summarize(diff)}`,
    ...(problems.length > 0 ? ['Some goldens could not be read:', codeBlock(problems)] : []),
  ].filter(fits);
  const told = diff.groups.map((group) => ({ group, text: words(group) })).filter(({ text }) => fits(text));
  let pictures = 0;
  const blocks = told.flatMap(({ group, text }) => {
    const picture =
      room > 200 &&
      `<details${told.length <= 5 ? ' open' : ''}><summary>Screen</summary>\n\n${codeBlock([drawChange(group.members[0], false)])}\n\n</details>`;
    return picture && fits(picture) && ++pictures ? [text, picture] : [text];
  });
  const untold = diff.groups.length - told.length;
  const undrawn = told.length - pictures;
  const missing = [untold && count(untold, 'change'), undrawn && count(undrawn, 'picture')]
    .filter(Boolean)
    .join(' and ');
  return [
    ...opening,
    ...blocks,
    ...(missing ? [`Left out for room: ${missing}. See them all with \`ttysnap diff --html\`.`] : []),
  ].join('\n\n');
}
