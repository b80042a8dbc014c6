// All text from a screen, a test or a path goes inside a code block, where Markdown, HTML and mentions do nothing.
import { count, visible } from '../../../support/text.js';
import { describeGroup, drawChange, headingOf, listAsides, otherNames } from './diff-text.js';
import { type GoldenDiff, type Group, summarize } from './golden-change.js';

/** A pull-request comment may have 65,536 characters, and a job summary more. */
const MOST_BYTES = 60_000;
/** The room that is kept for bare names, if not all changes can be described. */
const BYTES_FOR_NAMES = 20_000;

/** No more pictures than this could fit. */
export const MOST_MARKDOWN_PICTURES = 400;

function codeBlock(lines: readonly string[]): string {
  const text = lines.join('\n');
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2) + 1);
  return `${fence}text\n${text}\n${fence}`;
}

function words(group: Group): string {
  const [first] = group.members;
  const others = otherNames(group).map((name) => `  also in ${name}`);
  return codeBlock([headingOf(first), ...describeGroup(group).map((line) => `  ${line}`), ...others]);
}

/** The room that is left in a comment. */
class Room {
  #bytesLeft: number = MOST_BYTES;

  get isNearlyFull(): boolean {
    return this.#bytesLeft <= 200;
  }

  /** Reserves room for a block if there is enough, and returns whether there was. */
  claim(block: string, bytesToSpare: number = 0): boolean {
    const bytes = Buffer.byteLength(`${block}\n\n`);
    if (bytes + bytesToSpare > this.#bytesLeft) return false;
    this.#bytesLeft -= bytes;
    return true;
  }
}

function opening(diff: GoldenDiff): string[] {
  const heading = `### Terminal snapshots: ${summarize(diff)}`;
  const problems = [...diff.problems, ...diff.oldProblems]
    .slice(0, 20)
    .map(({ file, line, reason }) => visible(`${file}:${line}: ${reason}`).slice(0, 500));
  return [heading, ...(problems.length > 0 ? ['Some goldens could not be read:', codeBlock(problems)] : [])];
}

function pictureBlock({ members }: Group, isOpen: boolean): string {
  const picture = codeBlock([drawChange(members[0], { color: false })]);
  return `<details${isOpen ? ' open' : ''}><summary>Screen</summary>\n\n${picture}\n\n</details>`;
}

/** A diff for a pull-request comment or a job summary. Room goes to descriptions first, then names, then pictures. */
export function diffToMarkdown(diff: GoldenDiff): string {
  const room = new Room();
  const blocks = opening(diff).filter((block) => room.claim(block));
  const entries = diff.groups.map((group) => ({ group, text: words(group) }));
  const bytesOfWords = entries.reduce((sum, { text }) => sum + Buffer.byteLength(text) + 2, 0);
  const bytesToSpare = bytesOfWords > MOST_BYTES - BYTES_FOR_NAMES / 2 ? BYTES_FOR_NAMES : 0;
  const described = new Set(entries.filter(({ text }) => room.claim(text, bytesToSpare)));
  const undescribed = entries.filter((entry) => !described.has(entry)).map(({ group }) => group);
  // A removal is the easiest to miss, so those are named first.
  const allNames = [...undescribed.toReversed().flatMap(({ members }) => members.map(headingOf)), ...listAsides(diff)];
  const names = allNames.filter((name) => room.claim(name));
  let missingPictures = 0;
  for (const { group, text } of described) {
    blocks.push(text);
    const canBeDrawn = !room.isNearlyFull && group.members[0].goldens;
    const picture = canBeDrawn && pictureBlock(group, described.size <= 5);
    if (picture && room.claim(picture)) blocks.push(picture);
    else missingPictures++;
  }
  if (names.length > 0) blocks.push(codeBlock(names));
  const missing = [
    [undescribed.length, 'change'],
    [missingPictures, 'picture'],
    [allNames.length - names.length, 'name'],
  ] as const;
  const gaps = missing.filter(([total]) => total > 0).map(([total, noun]) => count(total, noun));
  if (gaps.length > 0) blocks.push(`Left out for room: ${gaps.join(', ')}. See them all with \`ttysnap diff --html\`.`);
  return blocks.join('\n\n');
}
