/** One time that a test file is run. */
export interface Execution {
  /** The file, with its folder and its project. */
  readonly source: string;
  /** Executions of one round stand side by side. One of a later round takes their place. */
  readonly round: string;
  readonly startedAt: number;
}
