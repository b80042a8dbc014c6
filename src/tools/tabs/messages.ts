// The requests that a client may send to the runtime, and their results. These types keep the two sides consistent. The
// runtime still validates each value, since a request comes from another process.
import type { Action } from '../../emulator/input/action.js';
import type { ButtonOptions } from '../../emulator/input/mouse.js';
import type { SnapshotStatus, UpdateMode } from '../../goldens/slot.js';
import type { ThemeOption } from '../../screen/render/theme.js';
import type { Match } from '../../screen/search/search.js';
import type { ProfileOptions } from '../../screen/terminal-profile.js';
import type { Size } from '../../session/session.js';
import type { ExpectedExit } from '../../session/state/ending.js';
import type { TimeOptions } from '../../session/state/options.js';
import type { ExitStatus } from '../../support/exit-status.js';
import type { Variables } from '../../process/surroundings/variables.js';
import type { TestFlags, WrittenTest } from '../record/test-file.js';

export interface OnTab {
  readonly tab: string;
}

/** How a tab's program is started. */
export interface TabSettings extends Partial<Size>, ProfileOptions, TimeOptions {
  /** Without a command, the tab gets a shell. */
  readonly command?: readonly string[];
  readonly ready?: string;
  /** The variables that were set for this tab alone. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Whether it gets a test's variables and home. */
  readonly sealed?: boolean;
  readonly copyFrom?: string;
  readonly theme?: ThemeOption | undefined;
  readonly graphics?: boolean;
  readonly expectExit?: ExpectedExit;
}

/** A request that opens its tab if the tab does not exist. */
export interface Opening extends OnTab {
  readonly settings?: TabSettings;
  /** The variables of the caller. */
  readonly env?: Variables;
}

export interface Waiting extends OnTab {
  readonly text: string;
  readonly regex?: boolean;
  readonly gone?: boolean;
  readonly transcript?: boolean;
  readonly timeout?: number;
}

export interface Reading extends OnTab {
  /** How long the screen must have been still, in ms. */
  readonly waitStable?: number | undefined;
}

export interface Checking extends OnTab {
  /** The path of the golden as it was given, and the folder that it is relative to. */
  readonly file: string;
  readonly folder: string;
  /** The client decides `mode` and `color`, since the runtime has neither the client's environment nor its terminal. */
  readonly mode: UpdateMode;
  readonly color: boolean;
  readonly transcript?: boolean | undefined;
  readonly after?: string | undefined;
  /** Regular expressions. */
  readonly masks: readonly string[];
  readonly styles: boolean;
  readonly cursor: boolean;
  readonly timeout?: number | undefined;
  readonly expectExit?: ExpectedExit | undefined;
}

export interface TabInfo extends Size {
  readonly name: string;
  readonly command: string;
  readonly pid: number;
  readonly exit: ExitStatus | null;
}

export const SNAPSHOT_FORMATS = ['text', 'golden', 'ansi', 'json', 'html', 'svg'] as const;
export type SnapshotFormat = (typeof SNAPSHOT_FORMATS)[number];

interface Exchange<Arguments, Answer = void> {
  readonly request: Arguments;
  readonly result: Answer;
}

/** Each action, with its request and its result. */
export interface Protocol {
  open: Exchange<Opening, TabInfo & { readonly created: boolean }>;
  exec: Exchange<
    Opening & { readonly line: string; readonly wait?: boolean; readonly timeout?: number },
    { readonly output?: string; readonly exitCode?: number }
  >;
  perform: Exchange<OnTab & { readonly input: Action }>;
  /** `resize` and `click-text` are separate from `perform`, since the runtime must look at the screen first. */
  resize: Exchange<OnTab & Partial<Size>>;
  'click-text': Exchange<OnTab & { readonly text: string; readonly options: ButtonOptions }>;
  advance: Exchange<OnTab & { readonly ms: number }>;
  snapshot: Exchange<
    Reading & {
      readonly transcript?: boolean | undefined;
      /** Without a format, the screen comes as text, with notes. */
      readonly format?: SnapshotFormat | undefined;
      /** Whether an exported test compares this screen. */
      readonly isGolden: boolean;
      readonly theme?: ThemeOption | undefined;
    },
    { readonly screen: string | object; readonly notes?: readonly string[]; readonly exit: ExitStatus | null }
  >;
  /** A mismatch is an error. */
  check: Exchange<Checking, { readonly status: Exclude<SnapshotStatus, 'unmatched'> }>;
  fetch: Exchange<Reading, { readonly text: string; readonly frames: string[]; readonly exit: ExitStatus | null }>;
  wait: Exchange<Waiting, { readonly match: Match | null }>;
  export: Exchange<OnTab & TestFlags, WrittenTest>;
  list: Exchange<object, { readonly tabs: readonly TabInfo[] }>;
  /** A bad ending is an error, which comes after the tab has been closed. */
  close: Exchange<OnTab & { readonly expectExit?: ExpectedExit | undefined }>;
  /** After the answer, the connection stays open in both directions. */
  attach: Exchange<OnTab>;
  /** This message is the same in every version, so that a runtime of another version can always be stopped. */
  stop: Exchange<object, { readonly closed: readonly string[] }>;
}

export type ActionName = keyof Protocol;
export type ArgumentsOf<Name extends ActionName> = Protocol[Name]['request'];
export type ActionResult<Name extends ActionName> = Protocol[Name]['result'];
export type Snapshot = ActionResult<'snapshot'>;
/** With `thenSnapshot`, the result also has the fields of a snapshot of the tab, which saves a request. */
export type ActionRequest<Name extends ActionName> = {
  readonly action: Name;
  readonly thenSnapshot?: true;
} & ArgumentsOf<Name>;
export type AnyRequest = { [Name in ActionName]: ActionRequest<Name> }[ActionName];

export interface Answer<Name extends ActionName = ActionName> {
  readonly result?: ActionResult<Name>;
  readonly warnings?: readonly string[];
  readonly error?: { readonly code: string; readonly message: string };
}
