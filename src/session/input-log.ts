const RECENT_ACTIONS_KEPT = 5;

/** What has been sent to a program, as far as waits and messages need to know. */
export interface InputHistory {
  /** The last few calls that sent input. */
  readonly recentActions: readonly string[];
  readonly lastInputAt: number;
  /** The serial number of the last frame before the latest call. */
  readonly frameBeforeAction: number;
  /** How many calls have input that is not yet sent. */
  readonly pendingCalls: number;
  /** Whether a wait has been met since the last input, which shows that the program has dealt with it. */
  readonly isAcknowledged: boolean;
}

/** The history as its session writes it. */
export class InputLog implements InputHistory {
  readonly recentActions: string[] = [];
  lastInputAt: number;
  frameBeforeAction: number = 0;
  pendingCalls: number = 0;
  isAcknowledged: boolean = true;

  constructor(startedAt: number) {
    this.lastInputAt = startedAt;
  }

  addAction(label: string, lastFrame: number): void {
    this.frameBeforeAction = lastFrame;
    this.recentActions.push(label);
    if (this.recentActions.length > RECENT_ACTIONS_KEPT) this.recentActions.shift();
  }
}
