// Links goldens removed in one place to goldens added in another. It compares screens, and ignores git's rename
// guesses.
import { createHash } from 'node:crypto';
import { normalizeGolden } from '../../../screen/golden/parse.js';
import { getOrCreate, itemAt } from '../../../support/collections.js';
import { describePlace, type GoldenPlace } from './golden-change.js';
import { likeness, likenessOfRest, type Words, wordSetOf, wordsOf } from './likeness.js';

/** The goldens that have no partner in their own test. */
export interface Lone<Golden> {
  readonly gone: Set<Golden>;
  readonly come: Set<Golden>;
}

export interface Link<Golden> {
  readonly from: Golden;
  readonly to: Golden;
}

/** Two goldens whose likeness is no higher than this are unrelated. */
const LEAST_LIKENESS = 0.5;
/** Each removed golden is compared with at most this many added ones, so that the time stays linear. */
const MOST_CANDIDATES = 12;

/** A hash of a golden's text, so that the text itself need not be kept. */
export function fingerprintOf(golden: string): string {
  return createHash('sha256').update(normalizeGolden(golden)).digest('base64');
}

/** The part of a golden's location that stays the same when its file is moved. */
const shortNameOf = ({ file, name }: GoldenPlace): string => name || file.slice(file.lastIndexOf('/') + 1);

function split<Golden>(lone: Lone<Golden>, keyOf: (golden: Golden) => string): { gone: Golden[]; come: Golden[] }[] {
  const parts = new Map<string, { gone: Golden[]; come: Golden[] }>();
  for (const side of ['gone', 'come'] as const) {
    for (const golden of lone[side]) {
      const part = getOrCreate(parts, keyOf(golden), () => ({ gone: [], come: [] }));
      part[side].push(golden);
    }
  }
  return [...parts.values()];
}

/** Accepts, in order, each link whose two goldens are still in `lone`, and removes them from `lone`. */
function claim<Golden>(lone: Lone<Golden>, links: readonly Link<Golden>[]): Link<Golden>[] {
  const claimed: Link<Golden>[] = [];
  for (const link of links) {
    if (!lone.gone.has(link.from) || !lone.come.has(link.to)) continue;
    lone.gone.delete(link.from);
    lone.come.delete(link.to);
    claimed.push(link);
  }
  return claimed;
}

/** The order in which goldens are linked: those with the same name, then those in the same file, then any. */
const NEARNESS: readonly ((place: GoldenPlace) => string)[] = [shortNameOf, ({ file }) => file, () => ''];

/** Links the goldens that moved without changing, and removes them from `lone`. */
export function takeMoves<Golden extends GoldenPlace & { readonly fingerprint: string }>(
  lone: Lone<Golden>,
): Link<Golden>[] {
  return NEARNESS.flatMap((keyOf) =>
    split(lone, (golden) => golden.fingerprint + keyOf(golden)).flatMap(({ gone, come }) => {
      const links = gone.flatMap((from, index) => come.slice(index, index + 1).map((to) => ({ from, to })));
      return claim(lone, links);
    }),
  );
}

/** The goldens that share the rarest of `words`. `holders` has the indexes of the goldens that hold each word. */
function candidatesFor(words: Words, holders: ReadonlyMap<string, readonly number[]>): Set<number> {
  const lists = [...words.keys()].map((word) => holders.get(word) ?? []).sort((a, b) => a.length - b.length);
  const candidates = new Set<number>();
  for (const list of lists) {
    if (candidates.size >= MOST_CANDIDATES) break;
    for (const index of list.slice(0, MOST_CANDIDATES - candidates.size)) candidates.add(index);
  }
  return candidates;
}

function holdersOf(all: readonly Words[]): Map<string, number[]> {
  const holders = new Map<string, number[]>();
  for (const [index, words] of all.entries()) {
    for (const word of words.keys()) getOrCreate(holders, word, () => []).push(index);
  }
  return holders;
}

/** The moves that are ambiguous: the names and files would match just as well if two had swapped their screens. */
export function doubtfulMoves<Golden extends GoldenPlace & { readonly fingerprint: string }>(
  moves: readonly Link<Golden>[],
): Set<Link<Golden>> {
  const oldNames = moves.map(({ from }) => wordSetOf(describePlace(from)));
  const names = moves.map(({ to }) => wordSetOf(describePlace(to)));
  const holders = holdersOf(names);
  function fit(old: number, current: number): number {
    const commonWords = [...itemAt(oldNames, old).keys()].filter((word) => itemAt(names, current).has(word));
    const hasSameName = shortNameOf(itemAt(moves, old).from) === shortNameOf(itemAt(moves, current).to);
    return commonWords.length + Number(hasSameName);
  }
  const doubtful = moves.flatMap((move, own) => {
    const maySwapWith = (other: number): boolean =>
      itemAt(moves, other).to.fingerprint !== move.to.fingerprint &&
      fit(own, other) + fit(other, own) >= fit(own, own) + fit(other, other);
    const partners = [...candidatesFor(itemAt(oldNames, own), holders)].filter(maySwapWith);
    return partners.flatMap((other) => [move, itemAt(moves, other)]);
  });
  return new Set(doubtful);
}

interface OwnedGolden extends GoldenPlace {
  readonly owner: string;
  readonly text: string;
}

/** Goldens of the same test have already failed to pair. Under a different name, a shared header is not enough. */
function mayBeRename({ from, to }: Link<OwnedGolden>): boolean {
  if (from.file === to.file && from.owner === to.owner) return false;
  return shortNameOf(from) === shortNameOf(to) || likenessOfRest(from.text, to.text) >= LEAST_LIKENESS;
}

function likeliestLinks<Golden extends OwnedGolden>(gone: Golden[], come: Golden[]): Link<Golden>[] {
  if (gone.length === 0 || come.length === 0) return [];
  const newWords = come.map(({ text }) => wordsOf(text));
  const holders = holdersOf(newWords);
  const links = gone.flatMap((from, position) => {
    const oldWords = wordsOf(from.text);
    // Among goldens that are all alike, the one in the same position is the best guess.
    const indexes = new Set([Math.min(position, come.length - 1), ...candidatesFor(oldWords, holders)]);
    return [...indexes].map((index) => ({
      from,
      to: itemAt(come, index),
      score: likeness(oldWords, itemAt(newWords, index)),
    }));
  });
  return links.filter((link) => link.score > LEAST_LIKENESS && mayBeRename(link)).sort((a, b) => b.score - a.score);
}

/** Links the goldens that both moved and changed, and removes them from `lone`. */
export function takeRenames<Golden extends OwnedGolden>(lone: Lone<Golden>): Link<Golden>[] {
  return NEARNESS.flatMap((keyOf) =>
    split(lone, keyOf).flatMap(({ gone, come }) => claim(lone, likeliestLinks(gone, come))),
  );
}
