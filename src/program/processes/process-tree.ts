/** Exactly the live processes that one terminal started: its descendants, its session, and those with its tag. */
export interface ProcessTree {
  members(): number[];
  /** The latest time on our clock at which a member may have started, if that is known. */
  startedBy(pid: number): number | undefined;
  /** The first process has exited, so its pid may be given to a stranger. */
  rootExited(): void;
}
