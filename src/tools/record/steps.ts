// The statements of a generated test, as data.
import type { Action } from '../../emulator/input/action.js';
import type { ButtonOptions } from '../../emulator/input/mouse.js';
import type { Region } from '../../screen/cells/region.js';
import type { Screen } from '../../screen/screen.js';
import type { ExitStatus } from '../../support/exit-status.js';
import type { SnapshotOptions } from '../../goldens/expect-golden.js';

/** A step that sends something to the program. */
export type InputStep =
  | { readonly kind: 'action'; readonly action: Action }
  | { readonly kind: 'submit'; readonly line: string }
  /** Text that was typed at a password prompt. */
  | { readonly kind: 'password'; readonly text: string }
  | { readonly kind: 'click'; readonly text: string; readonly options: ButtonOptions }
  /** A line for a shell, whose end was awaited. */
  | { readonly kind: 'run'; readonly line: string; readonly exitCode: number; readonly timeout: number | undefined };

export interface WaitStep {
  readonly kind: 'wait';
  readonly marker: string | RegExp;
  readonly isForGone?: boolean | undefined;
  readonly isOfTranscript?: boolean | undefined;
  readonly timeout?: number | undefined;
}

export interface SettleStep {
  readonly kind: 'settle';
  readonly settle?: number | undefined;
}

export interface GoldenStep {
  readonly kind: 'golden';
  readonly screen: Screen;
  /** The cells to mask. */
  readonly moving: readonly Region[];
  /** Text that the screen before did not have. */
  readonly after?: string | undefined;
  /** How the test gets the screen, if the matcher is not to wait for it. */
  readonly source?: SettleStep | 'after the exit' | undefined;
}

/** A comparison with a golden file. */
export interface FileStep {
  readonly kind: 'file';
  readonly path: string;
  readonly isOfTranscript: boolean;
  readonly options: Pick<SnapshotOptions, 'mask' | 'styles' | 'cursor' | 'timeout'> & { readonly after?: string };
}

export type Step =
  | InputStep
  | WaitStep
  | SettleStep
  | GoldenStep
  | FileStep
  | { readonly kind: 'advance'; readonly ms: number }
  | { readonly kind: 'exit'; readonly status: ExitStatus };

/** What was on the screen at one moment. */
export interface Sight {
  readonly screen: Screen;
  /** The cells of a running animation. */
  readonly moving?: readonly Region[] | undefined;
  readonly hasExited: boolean;
}

/** One thing that was done to a terminal. */
export interface Entry {
  /** Without a step, the screen was only looked at. */
  readonly step: Step | undefined;
  /** The screen just before an input, and just after any other step. */
  readonly sight: Sight;
  /** For an input: the terminal's number of that action. */
  readonly number?: number | undefined;
  /** The input goes on from the one before, as in a word or a drag, so no wait comes between them. */
  readonly isSequel?: boolean | undefined;
  /** It is one character from a person's keyboard, which may be a part of a text, or a hotkey. */
  readonly isKeystroke?: boolean | undefined;
}

export const actionStep = (action: Action): InputStep => ({ kind: 'action', action });

export function actionOf(step: Step | undefined): Action | undefined {
  return step?.kind === 'action' ? step.action : undefined;
}
