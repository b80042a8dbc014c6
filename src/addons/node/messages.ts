// What passes between the test's process and the preload in a Node program.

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
  /** The module, as the test has named it. */
  readonly key: string;
  /** Its real path, unless it is named as a package. */
  readonly original?: string | undefined;
  readonly file: string;
}

export interface StandInSettings {
  /** The program's first file. */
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

/** A stretch of a script, and how often it ran. */
export interface CountedRange {
  readonly startOffset: number;
  readonly endOffset: number;
  readonly count: number;
}

/** A file of the project that the program has loaded. */
export interface LoadedScript {
  readonly path: string;
  /** The code as it ran, and what has run of it since the last entry. An inner range comes after its outer one. */
  readonly coverage?: { readonly code: string; readonly ranges: readonly CountedRange[] } | undefined;
}

export type Command =
  | { readonly name: 'survey'; readonly writesFence: boolean }
  | { readonly name: 'step'; readonly limitMs: number }
  | { readonly name: 'save-scripts' };

/** What a program has in hand. Each phrase completes the sentence "The program …". */
export interface Survey {
  /** Work that ends by itself. */
  readonly work?: string | undefined;
  /** Something outside its thread that may wake it. */
  readonly outside?: string | undefined;
  /** A number that changes whenever the program talks to the outside. */
  readonly traffic: number;
  /** This version of Node keeps its timers or handles in another way, so the survey may lack some. */
  readonly isBlind: boolean;
  /** How long its youngest request has been waiting for an answer. */
  readonly youngestRequestMs?: number | undefined;
  /** How long its youngest child process or worker has been running. */
  readonly youngestChildMs?: number | undefined;
  /** How long it is until a real timer is due. */
  readonly realTimerMs?: number | undefined;
  /** The same for a timer that does not repeat and keeps the program alive, on whichever clock it has. */
  readonly timeoutMs?: number | undefined;
  readonly virtualTime?: { readonly elapsedMs: number; readonly nextTimerMs?: number | undefined } | undefined;
  readonly input: InputSurvey;
}

export interface InputSurvey {
  /** How much it has read from its terminal. */
  readonly bytesRead: number;
  readonly isListening: boolean;
  readonly isRaw: boolean;
}

export type Notice =
  | { readonly name: 'survey'; readonly survey: Survey; readonly hasWrittenFence: boolean }
  | { readonly name: 'scripts-saved' }
  | { readonly name: 'inspector'; readonly url: string };
