// Links goldens that were removed in one place to equal goldens that were added in another. It compares screens, and
// ignores git's guesses at renames.
import { createHash } from 'node:crypto';
import { normalizeGolden } from '../../../screen/golden/parse.js';
import { getOrCreate, itemAt } from '../../../support/collections.js';
import { describePlace, type GoldenMove, type GoldenPlace } from './golden-change.js';
import { WordIndex, wordSetOf } from './likeness.js';

/** The goldens that have no partner in their own test. */
export interface Lone<Golden> {
  readonly gone: Set<Golden>;
  readonly come: Set<Golden>;
}

interface Fingerprinted extends GoldenPlace {
  readonly fingerprint: string;
}

interface Link {
  readonly from: Fingerprinted;
  readonly to: Fingerprinted;
}

/** A hash of a golden's text, so that the text itself need not be kept. */
export function fingerprintOf(golden: string): string {
  return createHash('sha256').update(normalizeGolden(golden)).digest('base64');
}

/** The part of a golden's location that stays the same when its file is moved. */
const shortNameOf = ({ file, name }: GoldenPlace): string => name || file.slice(file.lastIndexOf('/') + 1);

/** The order in which goldens are linked: those with the same name, then those in the same file, then any. */
const NEARNESS: readonly ((place: GoldenPlace) => string)[] = [shortNameOf, ({ file }) => file, () => ''];

/** Links equal goldens that have the same key, and removes them from `lone`. */
function takeLinks({ gone, come }: Lone<Fingerprinted>, keyOf: (place: GoldenPlace) => string): Link[] {
  const waiting = new Map<string, Fingerprinted[]>();
  for (const to of [...come].reverse()) getOrCreate(waiting, to.fingerprint + keyOf(to), () => []).push(to);
  const links: Link[] = [];
  for (const from of gone) {
    const to = waiting.get(from.fingerprint + keyOf(from))?.pop();
    if (!to) continue;
    gone.delete(from);
    come.delete(to);
    links.push({ from, to });
  }
  return links;
}

/** The links whose names and files would match just as well if two of them had swapped their screens. */
function findDoubtful(links: readonly Link[]): Set<Link> {
  const oldNames = links.map(({ from }) => wordSetOf(describePlace(from)));
  const names = links.map(({ to }) => wordSetOf(describePlace(to)));
  const index = new WordIndex(names);
  function fit(old: number, current: number): number {
    const commonWords = [...itemAt(oldNames, old).keys()].filter((word) => itemAt(names, current).has(word));
    const hasSameName = shortNameOf(itemAt(links, old).from) === shortNameOf(itemAt(links, current).to);
    return commonWords.length + Number(hasSameName);
  }
  const doubtful = links.flatMap((link, own) => {
    const maySwapWith = (other: number): boolean =>
      itemAt(links, other).to.fingerprint !== link.to.fingerprint &&
      fit(own, other) + fit(other, own) >= fit(own, own) + fit(other, other);
    const partners = index.candidatesFor(itemAt(oldNames, own)).filter(maySwapWith);
    return partners.flatMap((other) => [link, itemAt(links, other)]);
  });
  return new Set(doubtful);
}

const placeOf = ({ file, name }: GoldenPlace): GoldenPlace => ({ file, name });

/** Returns the goldens that moved without changing, and removes them from `lone`. */
export function takeMoves(lone: Lone<Fingerprinted>): GoldenMove[] {
  const links = NEARNESS.flatMap((keyOf) => takeLinks(lone, keyOf));
  const doubtful = findDoubtful(links);
  return links.map((link) => ({
    from: placeOf(link.from),
    to: placeOf(link.to),
    ...(doubtful.has(link) && { mayBeSwapped: true }),
  }));
}
