// Turns what was done to a terminal into the steps of a test, with the waits that bring it to each screen that was seen.
import { joinActions } from '../../emulator/input/action.js';
import { layOut } from '../../screen/cells/content.js';
import type { Grid } from '../../screen/cells/grid.js';
import { sameLook } from '../../screen/cells/look.js';
import { compileMasks } from '../../screen/masks/mask.js';
import { newText } from '../../screen/search/new-text.js';
import type { KnownSecrets } from '../../session/state/secrets.js';
import { actionOf, actionStep, type Entry, type GoldenStep, type Sight, type Step } from './steps.js';
import { withHotkeys, withPasswords } from './typing.js';

export interface Outline {
  /** Text that the first screen showed. */
  readonly ready: string | undefined;
  readonly steps: readonly Step[];
}

const INPUT_KINDS: readonly Step['kind'][] = ['action', 'submit', 'password', 'click'];

class Outliner implements Outline {
  ready: string | undefined;
  readonly steps: Step[] = [];
  readonly #addsWaits: boolean;
  /** The last screen that the test is sure to have reached. */
  #seen: Grid | undefined;
  #hasExited: boolean = false;

  constructor(addsWaits: boolean) {
    this.#addsWaits = addsWaits;
  }

  add({ step, sight, isSequel }: Entry): void {
    if (!step) return this.#catchUp(sight);
    if (step.kind === 'golden') return this.#addGolden(step, sight);
    if (step.kind === 'exit' && this.#hasExited) return;
    this.#hasExited ||= step.kind === 'exit';
    if (!INPUT_KINDS.includes(step.kind)) this.#seen = layOut(sight.screen.masked);
    else if (!isSequel) this.#catchUp(sight);
    this.#push(step);
  }

  #push(step: Step): void {
    const earlier = actionOf(this.steps.at(-1));
    const action = actionOf(step);
    const joined = earlier && action && joinActions(earlier, action);
    if (joined) this.steps.splice(-1, 1, actionStep(joined));
    else this.steps.push(step);
  }

  #addGolden(step: GoldenStep, sight: Sight): void {
    const isOfScreen = step.screen.content.kind === 'screen';
    const after = isOfScreen && !step.source ? this.#findNewText(sight) : undefined;
    this.steps.push({ ...step, after });
    if (isOfScreen) this.#seen = layOut(step.screen.masked);
  }

  /** Adds the wait that brings a test to this screen. */
  #catchUp(sight: Sight): void {
    if (!this.#addsWaits) return;
    const { screen, moving, hasExited } = sight;
    const text = this.#findNewText(sight);
    const hasChanged = this.#seen ? !sameLook(this.#seen, screen.masked) : screen.nonBlankCells() > 0;
    if (!this.#seen && text) this.ready = text;
    else if (text) this.steps.push({ kind: 'wait', marker: text });
    else if (hasChanged && !moving && !hasExited) this.steps.push({ kind: 'settle' });
    this.#seen = layOut(screen.masked);
  }

  /** Avoids `<cwd>` and `<home>`: a wait sees the screen unmasked, and a temporary folder's name differs in each run. */
  #findNewText({ screen, moving }: Sight): string | undefined {
    const text = newText(this.#seen, layOut(compileMasks(moving)(screen.masked)));
    return text
      ?.split(/<(?:cwd|home)>/)
      .find((piece) => /\p{L}{2}/u.test(piece))
      ?.trim();
  }
}

/** On a virtual clock, one more wait would move time. */
export function outlineOf(entries: readonly Entry[], secrets: KnownSecrets, hasClock: boolean): Outline {
  const outliner = new Outliner(!hasClock);
  for (const entry of withHotkeys(withPasswords(entries, secrets))) outliner.add(entry);
  return outliner;
}
