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
import { countGoldens, describePlace, type Group, summarize } from '../review/diff/golden-change.js';
import { diffGoldens } from '../review/diff/golden-diff.js';
import { type Checkout, restoreGoldens } from '../review/restore/restore.js';
import { output } from './output.js';

type Choice = 'keep' | 'keep this colour' | 'restore' | 'each' | 'quit';

const CHOICES: Readonly<Record<string, Choice>> = {
  k: 'keep',
  a: 'keep this colour',
  r: 'restore',
  e: 'each',
  q: 'quit',
};

const MOST_SUBJECTS = 12;

function choiceOf({ name = '', ctrl, meta }: Key): Choice | undefined {
  if (ctrl) return name === 'c' || name === 'd' ? 'quit' : undefined;
  return meta ? undefined : CHOICES[name];
}

const print = (text: string): void => void process.stdout.write(`${text}\n`);

/** What else a reader would keep with a colour, so that a stray use of it can be seen. */
function describeRecolored(groups: readonly Group[]): string {
  const changes = groups.flatMap(({ members }) => members.flatMap((member) => member.changes ?? []));
  const subjects = [...new Set(changes.flatMap((line) => /".*"/.exec(line)?.[0].replace(/^" +| +"$/g, '"') ?? []))];
  const rest = subjects.length > MOST_SUBJECTS ? ` and ${subjects.length - MOST_SUBJECTS} more` : '';
  const where = `${subjects.slice(0, MOST_SUBJECTS).join(', ')}${rest}`;
  return `These colours are the only change in ${count(countGoldens(groups), 'later golden')} too, of ${where}.`;
}

class Review {
  readonly #checkout: Checkout;
  readonly #color: boolean;
  readonly #keys = on(process.stdin, 'keypress', { close: ['end'] }) as AsyncIterator<[string, Key], undefined>;
  /** The changes of colour that the user has kept everywhere. */
  readonly #keptRecolors = new Set<string>();
  readonly totals = { kept: 0, restored: 0, notRestored: 0 };

  constructor(checkout: Checkout, color: boolean) {
    this.#checkout = checkout;
    this.#color = color;
  }

  /** Returns false if the user quits. */
  async stepThrough(groups: readonly Group[], outerPlace: string = ''): Promise<boolean> {
    const answered = new Set<Group>();
    for (const [index, group] of groups.entries()) {
      if (answered.has(group)) continue;
      const place = `${outerPlace}${index + 1}/${groups.length}`;
      const alike = this.#recoloredLike(group, groups.slice(index + 1)).filter((later) => !answered.has(later));
      this.#show(group);
      if (alike.length > 0) print(describeRecolored(alike));
      const choice = await this.#ask(place, group, alike);
      if (choice === 'quit') return false;
      if (choice === 'keep') this.totals.kept += group.members.length;
      if (choice === 'restore') this.#restore(group);
      if (choice === 'keep this colour') {
        for (const recolor of group.recolors ?? []) this.#keptRecolors.add(recolor);
        for (const later of alike) answered.add(later);
        this.totals.kept += countGoldens([group, ...alike]);
      }
      if (choice !== 'each') continue;
      const singles = group.members.map((member): Group => ({ gist: member.changes ?? [], members: [member] }));
      if (!(await this.stepThrough(singles, `${place}, `))) return false;
    }
    return true;
  }

  /** The groups that would have nothing left to review, if the colours of `group` were kept everywhere. */
  #recoloredLike({ recolors }: Group, others: readonly Group[]): Group[] {
    if (!recolors) return [];
    const isKept = (recolor: string): boolean => recolors.includes(recolor) || this.#keptRecolors.has(recolor);
    return others.filter((other) => other.recolors?.every(isKept));
  }

  /** If the pictures push the description out of the window, it is printed again just above the prompt. */
  #show(group: Group): void {
    const { cols, rows } = windowSize();
    const display = { color: this.#color, mostCols: cols };
    const text = groupToText(group, display);
    print(`${text}\n`);
    const height = stripAnsi(text)
      .split('\n')
      .reduce((sum, line) => sum + Math.ceil((line.length || 1) / cols), 2);
    if (height <= rows) return;
    const words = groupToWords(group, display);
    const rest = words.splice(Math.floor(rows / 3));
    if (rest.length > 0) words.push(`  and ${rest.length} more, above`);
    print(`${words.join('\n')}\n`);
  }

  async #ask(place: string, { members, recolors = [] }: Group, alike: readonly Group[]): Promise<Choice> {
    const all = members.length > 1 ? ` all ${members.length}` : '';
    const offers: Readonly<Record<Choice, string | false>> = {
      keep: `k keep${all}`,
      'keep this colour': alike.length > 0 && `a keep every ${recolors.join(' and ')}`,
      restore: `r restore${all}`,
      each: members.length > 1 && 'e each alone',
      quit: 'q quit',
    };
    process.stdout.write(`[${place}] ${Object.values(offers).filter(Boolean).join(', ')}: `);
    for (;;) {
      const { value } = await this.#keys.next();
      const choice = value ? choiceOf(value[1]) : 'quit';
      if (!choice || !offers[choice]) continue;
      print(`${choice}\n`);
      return choice;
    }
  }

  #restore({ members }: Group): void {
    const failures = restoreGoldens(this.#checkout, members);
    const lines = failures.flatMap(({ changes, reason }) =>
      changes.map((change) => visible(`Not restored: ${describePlace(change)}: ${reason}.`)),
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
  const unseen = countGoldens(diff.groups) - kept - restored - notRestored;
  const parts = [`${count(kept, 'golden')} kept`, `${restored} restored`];
  if (notRestored > 0) parts.push(`${notRestored} not restored`);
  if (unseen > 0) parts.push(`${unseen} not reviewed`);
  asides.forEach(print);
  print(`${parts.join(', ')}.`);
  if (notRestored > 0) process.exitCode = 1;
}
