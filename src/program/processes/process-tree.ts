/** Exactly the live processes that one terminal started: its descendants, its session, and those with its tag. */
export interface ProcessTree {
  members(): number[];
  /** The first process has exited, so its pid may be given to a stranger. */
  rootExited(): void;
}
