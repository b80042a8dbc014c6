// `ttysnap review`: shows each change, and keeps or restores it when the user presses a key.
import { on } from 'node:events';
import { emitKeypressEvents, type Key } from 'node:readline';
import stripAnsi from 'strip-ansi';
import { getOrCreate } from '../../support/collections.js';
import { describeProblem } from '../../support/problem.js';
import { count, visible } from '../../support/text.js';
import { invalid } from '../../support/validate.js';
import { assertTty, windowSize } from '../attach/user-terminal.js';
import { changedFiles } from '../review/diff/changed-files.js';
import { groupToText, groupToWords, listAsides } from '../review/diff/diff-text.js';
import { resolveRevisions } from '../review/diff/git.js';
import { type Group, summarize, titleOf } from '../review/diff/golden-change.js';
import { diffGoldens } from '../review/diff/golden-diff.js';
import { type Checkout, restoreGoldens } from '../review/restore/restore.js';
import { output } from './output.js';

type Choice = 'keep' | 'restore' | 'each' | 'quit';

const CHOICES: Readonly<Record<string, Choice>> = { k: 'keep', r: 'restore', e: 'each', q: 'quit' };

function choiceOf({ name = '', ctrl, meta }: Key): Choice | undefined {
  if (ctrl) return name === 'c' || name === 'd' ? 'quit' : undefined;
  return meta ? undefined : CHOICES[name];
}

const print = (text: string): void => void process.stdout.write(`${text}\n`);

class Review {
  readonly #checkout: Checkout;
  readonly #color: boolean;
  readonly #keys = on(process.stdin, 'keypress', { close: ['end'] }) as AsyncIterator<[string, Key], undefined>;
  readonly totals = { kept: 0, restored: 0, notRestored: 0 };

  constructor(checkout: Checkout, color: boolean) {
    this.#checkout = checkout;
    this.#color = color;
  }

  /** Returns false if the user quits. */
  async stepThrough(groups: readonly Group[], outerPlace: string = ''): Promise<boolean> {
    for (const [index, group] of groups.entries()) {
      const place = `${outerPlace}${index + 1}/${groups.length}`;
      this.#show(group);
      const choice = await this.#ask(place, group.members.length);
      if (choice === 'quit') return false;
      if (choice === 'keep') this.totals.kept += group.members.length;
      if (choice === 'restore') this.#restore(group);
      if (choice !== 'each') continue;
      const singles = group.members.map((member): Group => ({ gist: member.changes ?? [], members: [member] }));
      if (!(await this.stepThrough(singles, `${place}, `))) return false;
    }
    return true;
  }

  /** If the pictures push the description out of the window, it is printed again just above the prompt. */
  #show(group: Group): void {
    const text = groupToText(group, this.#color);
    print(`${text}\n`);
    const { cols, rows } = windowSize();
    const height = stripAnsi(text)
      .split('\n')
      .reduce((sum, line) => sum + Math.ceil((line.length || 1) / cols), 2);
    if (height <= rows) return;
    const words = groupToWords(group, this.#color);
    const rest = words.splice(Math.floor(rows / 3));
    if (rest.length > 0) words.push(`  and ${rest.length} more, above`);
    print(`${words.join('\n')}\n`);
  }

  async #ask(place: string, size: number): Promise<Choice> {
    const offer = size > 1 ? `k keep all ${size}, r restore all ${size}, e each alone` : 'k keep, r restore';
    process.stdout.write(`[${place}] ${offer}, q quit: `);
    for (;;) {
      const { value } = await this.#keys.next();
      const choice = value ? choiceOf(value[1]) : 'quit';
      if (!choice || (choice === 'each' && size === 1)) continue;
      print(`${choice}\n`);
      return choice;
    }
  }

  #restore({ members }: Group): void {
    const failures = restoreGoldens(this.#checkout, members);
    const lines = failures.flatMap(({ changes, reason }) =>
      changes.map((change) => visible(`Not restored: ${titleOf(change)}: ${reason}.`)),
    );
    this.totals.notRestored += lines.length;
    this.totals.restored += members.length - lines.length;
    if (lines.length > 0) print(`${lines.join('\n')}\n`);
  }
}

export async function stepThroughChanges(base: string | undefined, flags: { color?: boolean }): Promise<void> {
  if (output.isJson) throw invalid('review asks a person, and has no JSON form. Use ttysnap diff --json.');
  assertTty('review');
  const revisions = resolveRevisions('.', base, undefined);
  if (revisions.head) throw invalid('review works on the working tree, so it takes one revision and no range.');
  const readFiles = changedFiles(revisions);
  const diff = diffGoldens(readFiles, { allGoldens: true, allChanges: true });
  [...diff.problems, ...diff.oldProblems].map(describeProblem).forEach(output.warn);
  print(`${summarize(diff)}.\n`);
  if (diff.problems.length > 0) process.exitCode = 1;
  const asides = listAsides(diff);
  if (diff.groups.length === 0) return asides.forEach(print);

  const oldTexts = new Map<string, string>();
  const oldTextOf = (file: string): string =>
    getOrCreate(oldTexts, file, () => [...readFiles(new Set([file]))][0]?.before ?? '');
  emitKeypressEvents(process.stdin);
  process.stdin.setRawMode(true);
  const review = new Review({ root: revisions.root, oldTextOf }, output.hasColor(flags.color));
  try {
    await review.stepThrough(diff.groups);
  } finally {
    process.stdin.setRawMode(false).pause();
  }
  const { kept, restored, notRestored } = review.totals;
  const total = diff.groups.reduce((sum, { members }) => sum + members.length, 0);
  const unseen = total - kept - restored - notRestored;
  const parts = [`${count(kept, 'golden')} kept`, `${restored} restored`];
  if (notRestored > 0) parts.push(`${notRestored} not restored`);
  if (unseen > 0) parts.push(`${unseen} not reviewed`);
  asides.forEach(print);
  print(`${parts.join(', ')}.`);
  if (notRestored > 0) process.exitCode = 1;
}
