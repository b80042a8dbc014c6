import type { PipedStream } from '../../screen/cells/content.js';
import type { Theme } from '../../screen/render/theme.js';
import type { ExitStatus } from '../../support/exit-status.js';

const RECENT_ACTIONS_KEPT = 5;

/** What has been sent to a program, as far as waits and messages need to know. Only its session writes it. */
export class InputLog {
  /** The last few calls that sent input. */
  readonly recentActions: string[] = [];
  /** How many calls have sent input, which is also the number of the last call. */
  actionCount: number = 0;
  lastInputAt: number;
  /** The serial number of the last frame before the latest call. */
  frameBeforeAction: number = 0;
  /** How many calls with input have not resolved. */
  pendingCalls: number = 0;
  /** Whether the oldest pending call has sent all its input. */
  isAwaitingAnswer: boolean = false;
  /** What happened last. After an input, or a wait that ended at its first match, the program may still be busy. */
  lastStep: 'start' | 'input' | 'first-sight' | 'settled' = 'start';
  /** By how much the test has moved a virtual clock since its last input, if it has done so. */
  advancedMs: number | undefined;

  constructor(startedAt: number) {
    this.lastInputAt = startedAt;
  }

  get hasSetClock(): boolean {
    return this.advancedMs !== undefined;
  }

  get hasUnsentInput(): boolean {
    return this.pendingCalls > Number(this.isAwaitingAnswer);
  }

  addAction(label: string, lastFrame: number): void {
    this.frameBeforeAction = lastFrame;
    this.actionCount++;
    this.recentActions.push(label);
    if (this.recentActions.length > RECENT_ACTIONS_KEPT) this.recentActions.shift();
  }
}

/** Something that happened in a terminal. An input's `text` is what was sent, and its `label` the call that sent it. */
export type SessionEvent =
  | { readonly type: 'output'; readonly text: string }
  | { readonly type: 'piped'; readonly stream: PipedStream; readonly bytes: Buffer }
  | { readonly type: 'input'; readonly text: string }
  | { readonly type: 'action'; readonly label: string }
  | { readonly type: 'resize'; readonly cols: number; readonly rows: number }
  /** `theme` has the colours that the program has set too. */
  | { readonly type: 'theme'; readonly theme: Theme }
  | { readonly type: 'assertion'; readonly label: string; readonly pass: boolean }
  | { readonly type: 'exit'; readonly status: ExitStatus }
  | { readonly type: 'close' }
  /** Something that a wait may be looking at has changed outside the screen. */
  | { readonly type: 'wake' };

export type SessionListener = (event: SessionEvent) => void;
