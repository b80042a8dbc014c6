/** One run of a test file. */
export interface Execution {
  /** The file, with its folder and its project. */
  readonly source: string;
  /** Executions in the same round are all kept. An execution in a later round replaces them. */
  readonly round: string;
  readonly startedAt: number;
}
