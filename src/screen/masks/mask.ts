// The public mask types, and their validation.
import {
  assertBoolean,
  checkExpectation,
  checkOptions,
  invalid,
  isRecord,
  isRegExp,
  oneOf,
  rule,
  type Rule,
  type Rules,
  show,
} from '../../support/validate.js';
import type { Content } from '../cells/content.js';
import { type Region, REGION_RULES } from '../cells/region.js';
import { type Marker, toTextNeedle } from '../search/marker.js';
import { applyMask, type MaskStep } from './apply.js';
import type { Layout, TextReplacement } from './splice.js';

/** A mask for text of varying length. On a screen, the row's next gap absorbs the difference, unless `flow` is set. */
export interface ReplaceMask {
  readonly pattern: Marker;
  /** Literal text that replaces each match. */
  readonly replace: string;
  /** Which gap absorbs the difference in length: the next, or the widest before a border. The default is `'next'`. */
  readonly gap?: 'next' | 'widest';
  /** For a value in running text on a screen: the text after it moves, and a soft-wrapped line is rewrapped. */
  readonly flow?: boolean;
  /** Like the ready-made masks: the text flows, each gap beside a match becomes one blank, and borders do not move. */
  readonly fixGaps?: boolean;
  /** @internal With `fixGaps`, each match of this becomes a slash. */
  readonly backslashes?: RegExp;
}

/** Hides what changes from run to run: each match of a marker, a rectangle, or text to replace. */
export type Mask = Marker | Region | ReplaceMask;

/** Masks, ready to apply. */
export type Masker = (content: Content) => Content;

export const NO_MASK: Masker = (content) => content;

export const isRectangle = (mask: unknown): boolean => isRecord(mask) && !('pattern' in mask || 'replace' in mask);

const fixesGaps = (mask: unknown): boolean => isRecord(mask) && mask.fixGaps === true;

const assertStandIn = rule('text on one line', (value) => typeof value === 'string' && !/\p{Cc}/u.test(value));

const REPLACE_RULES: Rules<ReplaceMask> = {
  pattern: toTextNeedle,
  replace: assertStandIn,
  gap: oneOf('next', 'widest'),
  flow: assertBoolean,
  fixGaps: assertBoolean,
  backslashes: toTextNeedle,
};

function layoutOf({ fixGaps, flow, gap = 'next' }: ReplaceMask): Layout {
  if (fixGaps) return 'fixed gaps';
  return flow ? 'flow' : `${gap} gap`;
}

function toReplacements(mask: ReplaceMask, name: string): TextReplacement[] {
  checkOptions(mask, REPLACE_RULES, name);
  assertStandIn(mask.replace, `${name}: replace`);
  const own = { needle: toTextNeedle(mask.pattern, `${name}: pattern`), standIn: mask.replace, layout: layoutOf(mask) };
  return mask.backslashes
    ? [own, { needle: toTextNeedle(mask.backslashes, name), standIn: '/', layout: 'text' }]
    : [own];
}

function toStep(mask: unknown, name: string): MaskStep {
  if (typeof mask === 'string' || isRegExp(mask)) return { kind: 'cover text', needle: toTextNeedle(mask, name) };
  if (!isRecord(mask)) {
    throw invalid(`${name} must be a string, a RegExp, a rectangle or { pattern, replace }, but got ${show(mask)}.`);
  }
  if (isRectangle(mask)) {
    return { kind: 'cover rectangle', region: checkExpectation(mask as Region, REGION_RULES, name) };
  }
  return { kind: 'replace', replacements: toReplacements(mask as unknown as ReplaceMask, name) };
}

/** Validates masks, and returns a function that applies them in order. Masks with `fixGaps` are applied last. */
export function compileMasks(masks: Mask | readonly Mask[] | undefined, name: string = 'A mask'): Masker {
  const all = masks === undefined ? [] : [masks].flat();
  const steps = all.filter((mask) => !fixesGaps(mask)).map((mask) => toStep(mask, name));
  const replacements = all.filter(fixesGaps).flatMap((mask) => toReplacements(mask as ReplaceMask, name));
  if (replacements.length > 0) steps.push({ kind: 'replace', replacements });
  return steps.length === 0 ? NO_MASK : (content) => steps.reduce(applyMask, content);
}

export function chainMaskers(maskers: readonly Masker[]): Masker {
  const steps = maskers.filter((masker) => masker !== NO_MASK);
  return steps.length === 0 ? NO_MASK : (content) => steps.reduce((masked, step) => step(masked), content);
}

export const assertMasks: Rule = (value, name) => void compileMasks(value as Mask, name);
