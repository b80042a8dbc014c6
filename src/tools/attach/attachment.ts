import type { Socket } from 'node:net';
import type { Session } from '../../session/session.js';
import { describeExit } from '../../support/exit-status.js';
import { toLine } from '../../support/ndjson.js';
import { followSession, Painter } from './painter.js';

/** A message from the attached user to the runtime. `input` is bytes, as latin1. */
export interface AttachInput {
  readonly input?: string;
  readonly cols?: number;
  readonly rows?: number;
}

/** A message from the runtime to the attached user. */
export interface AttachOutput {
  readonly paint?: string;
  readonly ended?: string;
}

const MOST_QUEUED_BYTES = 16_000_000;

/** Streams a terminal to a socket, and returns the handler for its input. A client that stops reading skips frames. */
export function attach(
  session: Session,
  socket: Socket,
  resize: (cols: number, rows: number) => void,
): (message: AttachInput) => void {
  const painter = new Painter();
  const draw = (): void => {
    if (socket.writableNeedDrain || !socket.writable) return;
    const paint = painter.paint(session.engine.screen(), session.engine.state.modes);
    if (paint) socket.write(toLine({ paint }));
    if (session.isClosed) socket.end(toLine({ ended: 'The tab was closed.' }));
    else if (session.exit) socket.end(toLine({ ended: `The program ${describeExit(session.exit)}.` }));
  };
  socket.on('drain', draw).on('close', followSession(session, draw));
  return ({ input, cols, rows }) => {
    if (session.isOver) return;
    // A person's typing already spaces the keys out, so they are sent without waiting.
    if (input !== undefined && session.io.queuedBytes < MOST_QUEUED_BYTES) {
      session.send(Buffer.from(input, 'latin1'));
    }
    if (cols === undefined || rows === undefined) return;
    painter.forget();
    resize(cols, rows);
  };
}
