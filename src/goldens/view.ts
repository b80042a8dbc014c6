import { type Content, layOut } from '../screen/cells/content.js';
import type { GoldenFormat } from '../screen/cells/grid.js';
import { trimTranscript } from '../screen/cells/lines.js';
import { forgetLinkTargets, withLinkTargets } from '../screen/cells/links.js';
import { withoutStyles } from '../screen/cells/look.js';
import { crop, noRectangles, type Region, REGION_RULES, resolveRegion } from '../screen/cells/region.js';
import { uncover } from '../screen/cells/uncover.js';
import { drawChanges, listChanges } from '../screen/diff/describe.js';
import { diff } from '../screen/diff/diff.js';
import { withDetails } from '../screen/golden/details.js';
import { isBlinded } from '../screen/masks/decoy.js';
import { assertMasks, compileMasks, isRectangle, type Mask } from '../screen/masks/mask.js';
import { explainReplacement, type Losses } from '../screen/provenance.js';
import { drawPicture } from '../screen/render/picture.js';
import type { Screen, ScreenState } from '../screen/screen.js';
import type { View } from '../session/pace/goals.js';
import { type FailFastOptions, WAIT_RULES, type WaitOptions } from '../session/state/options.js';
import type { Subject } from '../session/subjects/subject.js';
import { workingFolder } from '../support/paths.js';
import { followLinks } from '../support/replace-file.js';
import { paragraphs } from '../support/text.js';
import { assertBoolean, checkOptions, type Rules } from '../support/validate.js';
import type { Call } from './call.js';
import { ALL_OUTPUT, type Explanation, isTranscriptSubject, nounFor } from './evaluate.js';
import { sidesOf } from './mismatch.js';
import type { ImageStore } from './slot.js';

/** Which parts of a screen to compare. */
export interface CompareOptions extends WaitOptions, FailFastOptions {
  /** `false` compares text alone. */
  readonly styles?: boolean;
  /** `false` leaves the cursor out. */
  readonly cursor?: boolean;
  /** `false` leaves out the targets of links. `true` compares them even with a screen's golden in format 1. */
  readonly links?: boolean;
  /** Compare only this rectangle. */
  readonly region?: Region;
  /** Hide what changes from run to run. With `region`, rectangles count from its corner. */
  readonly mask?: Mask | readonly Mask[];
}

export const COMPARE_RULES: Rules<CompareOptions> = {
  ...WAIT_RULES,
  failFast: assertBoolean,
  styles: assertBoolean,
  cursor: assertBoolean,
  links: assertBoolean,
  region: (value, name) => void checkOptions(value as Region, REGION_RULES, name),
  mask: assertMasks,
};

/** The path of a program's working folder, and the path without symlinks. */
function spellingsOf(cwd: string | undefined = workingFolder()): string[] {
  return cwd === undefined ? [] : [cwd, followLinks(cwd)];
}

/** A screen with what shows through its images. The masks of its terminal must see that too, so they are applied anew. */
function uncovered(masked: Content, state: ScreenState | undefined): Content {
  const whole = state && uncover(state.content);
  return uncover(state && whole && whole !== state.content ? state.masker(whole) : masked);
}

/** The part of a screen that the options ask for, with the details that a golden format keeps. */
export function viewOf(options: CompareOptions, format: GoldenFormat = 1): View {
  const { styles = true, cursor = true, links, region, mask } = options;
  const hasDetails = styles && format === 2;
  const masks = [mask ?? []].flat();
  // Text is masked before the region is cut out, since the cut may go through a match.
  const isLate = (each: Mask): boolean => region !== undefined && isRectangle(each);
  const early = compileMasks(masks.filter((each) => !isLate(each)));
  const late = compileMasks(masks.filter(isLate));

  function withStylesAsAsked(part: Content, cwd: string | undefined): Content {
    if (!styles) return withoutStyles(part);
    const linked = links === false ? forgetLinkTargets(part) : part;
    const detailed = hasDetails ? withDetails(linked, () => spellingsOf(cwd)) : linked;
    return (links ?? part.kind === 'transcript') ? withLinkTargets(detailed) : detailed;
  }

  return ({ masked, state }) => {
    const whole = early(hasDetails ? uncovered(masked, state) : masked);
    const area = region && resolveRegion(layOut(masked), region);
    const styled = withStylesAsAsked(area ? late(crop(layOut(whole), area)) : whole, state?.cwd);
    if (styled.kind === 'transcript') return trimTranscript(styled);
    return { ...styled, cursor: cursor ? styled.cursor : undefined };
  };
}

/** Throws for options that do not apply to a transcript. */
export function assertComparable(call: Call, subject: Screen | Subject, { region, mask }: CompareOptions): void {
  const needsCells = region !== undefined || [mask].flat().some(isRectangle);
  if (!needsCells || !isTranscriptSubject(subject)) return;
  throw noRectangles(call.name, nounFor(subject) === 'output' ? ALL_OUTPUT : undefined);
}

/** The exceeded limit, if any, that prevents comparing a transcript as a whole. */
export function lossForGolden(losses: Losses, { styles = true, links = true }: CompareOptions): string | undefined {
  const linkLoss = styles && links && losses.links ? `${losses.links} Pass links: false.` : undefined;
  return losses.text ?? linkLoss;
}

/** The failure for masks that hide everything on the screen, and would also hide any other text in its place. */
export function explainBlindMasks(
  screen: Screen,
  { mask, region }: CompareOptions,
  view: View,
): Explanation | undefined {
  if (!screen.hasMasks && mask === undefined) return undefined;
  const unmasked = viewOf({ region })({ masked: screen.content });
  if (!isBlinded(unmasked, view(screen), (index) => view({ masked: screen.maskedDecoy(index) }))) {
    return undefined;
  }
  const lines = [
    'The masks leave nothing of the screen, so a wrong screen would pass too.',
    'Mask only what changes from run to run, or check the part that stays with toContainText.',
  ];
  return { lines };
}

/** What differs, in words, and then both screens with those cells marked. */
export function explainDifference(call: Call, expected: Content, actual: Content, store?: ImageStore): Explanation {
  const changes = diff(expected, actual);
  return {
    lines: listChanges(changes),
    pictures: drawChanges([expected, actual], changes, ['Expected', 'Received'], { color: call.color }),
    goldens: sidesOf(expected, actual, store),
  };
}

/** Why a screen cannot be compared as a whole, if its program had already replaced it. */
export function explainReplaced({ color }: Call, screen: Screen): Explanation | undefined {
  const { replacement } = screen.state;
  if (!replacement) return undefined;
  const pictures = paragraphs(
    ['The screen that is gone:', drawPicture(screen.readable, { color })],
    ['What came after:', drawPicture(replacement.grid, { color })],
  );
  return { lines: explainReplacement(replacement), pictures };
}
