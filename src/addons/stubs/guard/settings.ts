// What the test's process tells the guard, which each Node process of a program with `commands` or `modules` loads.
import type { StandInSettings } from '../../node/messages.js';

export interface StubbedCommands {
  /** The folder of the stubs. */
  readonly folder: string;
  readonly names: readonly string[];
  /** The variables that make bash put that folder first again, after a profile has replaced the `PATH`. */
  readonly bashVariables: Readonly<Record<string, string>>;
}

export interface GuardSettings {
  /** The file that loads the guard with these settings. */
  readonly file: string;
  readonly stubs?: StubbedCommands | undefined;
  readonly standIns?: StandInSettings | undefined;
}

export const guardOption = ({ file }: GuardSettings): string => `--require ${JSON.stringify(file)}`;
