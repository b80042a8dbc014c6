// The messages between the test's process and the preload in a Node program.

/** The variable that holds the settings. The preload removes it before the program starts. */
export const SETTINGS_VARIABLE = 'TTYSNAP_PRELOAD';

/** The bytes that the preload writes to the terminal, on request, to show that all earlier output has arrived. */
export const FENCE = '\x1b]7797;ttysnap\x07';

export interface PreloadSettings {
  /** Where the control channel listens. */
  readonly address: string;
  /** The time at which a virtual clock starts. */
  readonly startTime?: number | undefined;
  readonly seed?: number | undefined;
  readonly scriptLog?: ScriptLogSettings | undefined;
  readonly opensInspector: boolean;
}

/** A file that the program gets in place of a module. */
export interface StandIn {
  /** The module's name as the test wrote it. */
  readonly key: string;
  /** The module's real path, unless `key` is a package name. */
  readonly original?: string | undefined;
  readonly file: string;
}

export interface StandInSettings {
  /** The program's entry file. */
  readonly entry: string;
  readonly standIns: readonly StandIn[];
  /** Each line of this file is the index of a stand-in that has been imported. */
  readonly usesFile: string;
}

export interface ScriptLogSettings {
  /** Each line of this file is a `LoadedScript`. */
  readonly file: string;
  readonly countsCalls: boolean;
}

/** A range of a script, and how many times it ran. */
export interface CountedRange {
  readonly startOffset: number;
  readonly endOffset: number;
  readonly count: number;
}

/** A file of the project that the program has loaded. */
export interface LoadedScript {
  readonly path: string;
  /** The code as it ran, and its coverage since the last entry. An inner range comes after its outer range. */
  readonly coverage?: { readonly code: string; readonly ranges: readonly CountedRange[] } | undefined;
}

export type Command =
  | { readonly name: 'survey'; readonly writesFence: boolean }
  | { readonly name: 'step'; readonly limitMs: number }
  | { readonly name: 'save-scripts' };

/** What a program is doing or waiting for. Each phrase completes the sentence "The program …". */
export interface Survey {
  /** Work that ends by itself. */
  readonly work?: string | undefined;
  /** Something outside the program's thread that may wake it. */
  readonly outside?: string | undefined;
  /** A number that changes whenever the program exchanges data with the outside. */
  readonly traffic: number;
  /** True if this version of Node stores its timers or handles differently, so that the survey may miss some. */
  readonly isBlind: boolean;
  /** How long the newest request has been waiting for a response. */
  readonly youngestRequestMs?: number | undefined;
  /** How long the newest child process or worker has been running. */
  readonly youngestChildMs?: number | undefined;
  /** The time until the next real timer is due. */
  readonly realTimerMs?: number | undefined;
  /** The time until the next non-repeating timer that keeps the program alive, on the real or the virtual clock. */
  readonly timeoutMs?: number | undefined;
  readonly virtualTime?: { readonly elapsedMs: number; readonly nextTimerMs?: number | undefined } | undefined;
  readonly input: InputSurvey;
}

export interface InputSurvey {
  /** How many bytes the program has read from its terminal. */
  readonly bytesRead: number;
  readonly isListening: boolean;
  readonly isRaw: boolean;
}

export type Notice =
  | { readonly name: 'survey'; readonly survey: Survey; readonly hasWrittenFence: boolean }
  | { readonly name: 'scripts-saved' }
  | { readonly name: 'inspector'; readonly url: string };
