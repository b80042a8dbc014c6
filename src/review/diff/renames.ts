// Links goldens that went from one place with those that came in another. The screens decide, and never git's guess.
import { createHash } from 'node:crypto';
import { normalizeGolden } from '../../golden/parse.js';
import { getOrCreate } from '../../support/collections.js';
import type { GoldenPlace } from './golden-change.js';
import { likeness, wordsOf } from './likeness.js';

/** The goldens that have no partner in their own test. */
export interface Lone<Golden> {
  readonly gone: Set<Golden>;
  readonly come: Set<Golden>;
}

export interface Link<Golden> {
  readonly from: Golden;
  readonly to: Golden;
}

/** Two goldens that share no more of their words than this are unrelated. */
const LEAST_LIKENESS = 0.5;
const MOST_COMPARISONS = 250_000;

/** It stands for a golden's text, which then need not be kept. */
export function fingerprintOf(golden: string): string {
  return createHash('sha256').update(normalizeGolden(golden)).digest('base64');
}

/** What stays of a place when its file is moved. */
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

/** Takes the links, in order, whose goldens are both still free, out of `lone`. */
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

/** The nearer two places are, the sooner their goldens are linked. */
const NEARNESS: readonly ((place: GoldenPlace) => string)[] = [shortNameOf, ({ file }) => file, () => ''];

/** Takes the goldens that are exactly as they were out of `lone`. */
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

function likeliestLinks<Golden extends { readonly text: string }>(gone: Golden[], come: Golden[]): Link<Golden>[] {
  const comparisons = gone.length * come.length;
  if (comparisons === 0 || comparisons > MOST_COMPARISONS) return [];
  const candidates = come.map((to) => ({ to, words: wordsOf(to.text) }));
  const links = gone.flatMap((from) => {
    const oldWords = wordsOf(from.text);
    const scored = candidates.map(({ to, words }) => ({ from, to, score: likeness(oldWords, words) }));
    return scored.filter(({ score }) => score > LEAST_LIKENESS);
  });
  return links.sort((a, b) => b.score - a.score);
}

/** Takes the goldens that changed as they moved out of `lone`. */
export function takeRenames<Golden extends GoldenPlace & { readonly text: string }>(
  lone: Lone<Golden>,
): Link<Golden>[] {
  return NEARNESS.flatMap((keyOf) =>
    split(lone, keyOf).flatMap(({ gone, come }) => claim(lone, likeliestLinks(gone, come))),
  );
}
