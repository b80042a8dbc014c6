/** Something wrong at one place in a file. */
export interface Problem {
  readonly file: string;
  readonly line: number;
  readonly reason: string;
}
