import { visible } from './text.js';

/** Something wrong at one place in a file. */
export interface Problem {
  readonly file: string;
  readonly line: number;
  readonly reason: string;
}

/** Warns the user of a problem that does not stop the command. */
export type Warn = (message: string) => void;

/** `menu.screen:3: the golden is cut off.` */
export function describeProblem({ file, line, reason }: Problem): string {
  return visible(`${file}:${line}: ${reason}.`);
}
