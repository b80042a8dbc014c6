const RECENT_ACTIONS_KEPT = 5;

export type Step = 'start' | 'input' | 'first-sight' | 'settled';

/** What has been sent to a program, as far as waits and messages need to know. */
export interface InputHistory {
  /** The last few calls that sent input. */
  readonly recentActions: readonly string[];
  /** How many calls have sent input. That is the number of the last one. */
  readonly actionCount: number;
  readonly lastInputAt: number;
  /** The serial number of the last frame before the latest call. */
  readonly frameBeforeAction: number;
  /** How many calls have input that is not yet sent. */
  readonly pendingCalls: number;
  /** What happened last. After an input, or a wait that ended at first sight, the program may still be at work. */
  readonly lastStep: Step;
  /** Whether the test has moved a virtual clock since its last input. */
  readonly hasSetClock: boolean;
}

/** The history as its session writes it. */
export class InputLog implements InputHistory {
  readonly recentActions: string[] = [];
  actionCount: number = 0;
  lastInputAt: number;
  frameBeforeAction: number = 0;
  pendingCalls: number = 0;
  lastStep: Step = 'start';
  hasSetClock: boolean = false;

  constructor(startedAt: number) {
    this.lastInputAt = startedAt;
  }

  addAction(label: string, lastFrame: number): void {
    this.frameBeforeAction = lastFrame;
    this.actionCount++;
    this.recentActions.push(label);
    if (this.recentActions.length > RECENT_ACTIONS_KEPT) this.recentActions.shift();
  }
}
