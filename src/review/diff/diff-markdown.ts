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

/** The room that is left in a comment. */
class Room {
  #bytesLeft: number = MOST_BYTES;

  get isNearlyFull(): boolean {
    return this.#bytesLeft <= 200;
  }

  /** Takes the room for a block if there is enough, and tells whether there was. */
  claim(block: string): boolean {
    const bytes = Buffer.byteLength(`${block}\n\n`);
    if (bytes > this.#bytesLeft) return false;
    this.#bytesLeft -= bytes;
    return true;
  }
}

function opening(diff: GoldenDiff): string[] {
  const heading = `### Terminal snapshots: ${summarize(diff)}`;
  const problems = [...diff.problems, ...diff.oldProblems]
    .slice(0, 20)
    .map(({ file, line, reason }) => visible(`${file}:${line}: ${reason}`).slice(0, 500));
  return problems.length > 0 ? [heading, 'Some goldens could not be read:', codeBlock(problems)] : [heading];
}

function pictureBlock({ members }: Group, isOpen: boolean): string {
  const picture = codeBlock([drawChange(members[0], false)]);
  return `<details${isOpen ? ' open' : ''}><summary>Screen</summary>\n\n${picture}\n\n</details>`;
}

/** A diff for a pull-request comment or a job summary. Words come first; pictures take the room that is left. */
export function diffToMarkdown(diff: GoldenDiff): string {
  const room = new Room();
  const blocks = opening(diff).filter((block) => room.claim(block));
  const described = diff.groups.map((group) => ({ group, text: words(group) })).filter(({ text }) => room.claim(text));
  let missingPictures = 0;
  for (const { group, text } of described) {
    blocks.push(text);
    const picture = room.isNearlyFull ? undefined : pictureBlock(group, described.length <= 5);
    if (picture && room.claim(picture)) blocks.push(picture);
    else missingPictures++;
  }
  const missingChanges = diff.groups.length - described.length;
  const missing: string[] = [];
  if (missingChanges > 0) missing.push(count(missingChanges, 'change'));
  if (missingPictures > 0) missing.push(count(missingPictures, 'picture'));
  if (missing.length > 0) {
    blocks.push(`Left out for room: ${missing.join(' and ')}. See them all with \`ttysnap diff --html\`.`);
  }
  return blocks.join('\n\n');
}
