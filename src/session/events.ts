import type { PipedStream } from '../screen/cells/content.js';
import type { ExitStatus } from '../support/exit-status.js';

/** Something that happened in a terminal. An input's `text` is what was sent, and its `label` the call that sent it. */
export type SessionEvent =
  | { readonly type: 'output'; readonly text: string }
  | { readonly type: 'piped'; readonly stream: PipedStream; readonly bytes: Buffer }
  | { readonly type: 'input'; readonly text: string }
  | { readonly type: 'action'; readonly label: string }
  | { readonly type: 'resize'; readonly cols: number; readonly rows: number }
  | { readonly type: 'assertion'; readonly label: string; readonly pass: boolean }
  | { readonly type: 'exit'; readonly status: ExitStatus }
  | { readonly type: 'close' }
  /** Something that a wait may be looking at has changed outside the screen. */
  | { readonly type: 'wake' };

export type SessionListener = (event: SessionEvent) => void;
