// With TTYSNAP_DEBUG=1, each terminal serves `ttysnap attach` by itself, from the process that spawned it.
import type { Socket } from 'node:net';
import type { Session } from '../../session/session.js';
import { deferred } from '../../support/clock.js';
import { isDebugging, tellDebugger } from '../../support/debugging.js';
import { shortHash, uniqueName } from '../../support/names.js';
import { toLine } from '../../support/ndjson.js';
import { shared } from '../../support/shared.js';
import { SocketServer } from '../../support/socket-server.js';
import { attach } from './attachment.js';
import { DEBUGGED_PREFIX, debuggedSocket } from './debugged-socket.js';
import { Client } from './served-client.js';

const servers = shared('debug servers', () => new WeakMap<Session, DebugServer>());

class DebugServer {
  readonly #session: Session;
  readonly #name: string = DEBUGGED_PREFIX + shortHash(uniqueName());
  #onDetach: (() => void) | undefined;

  constructor(session: Session) {
    this.#session = session;
    const path = debuggedSocket(this.#name);
    const server = new SocketServer((socket) => this.#welcome(socket)).listen(path).runInBackground(path);
    session.subscribe(({ type }) => {
      if (type === 'close') server.stopListening();
    });
    tellDebugger(`To watch ${session.name}, run: npx ttysnap attach ${this.#name}`);
  }

  /** Resolves when the user has detached, or the program has ended. */
  async holdOpen(failure: string): Promise<void> {
    const detached = deferred<void>();
    this.#onDetach = detached.resolve;
    const advice = [
      `${this.#session.name} stays open. To type in it, run: npx ttysnap attach ${this.#name}`,
      'The tests go on when you detach with Ctrl+], or when the program exits.',
    ];
    tellDebugger([failure, '', ...advice].join('\n'));
    // Run the virtual clock, or the program would seem to hang.
    this.#session.pace.time.runFreely();
    await Promise.race([detached.promise, this.#session.exited]);
  }

  #welcome(socket: Socket): void {
    socket.write(toLine({}));
    const client = new Client(socket, () => {
      socket.write(toLine({}));
      socket.on('close', () => this.#onDetach?.());
      // Ignore resizes, since the test's goldens depend on the size.
      client.forwardInput(attach(this.#session, socket, () => {}));
    });
  }
}

export function serveWhileDebugging(session: Session): void {
  if (isDebugging()) servers.set(session, new DebugServer(session));
}

/** Keeps the running terminals of a failed test open, until the user is done with one of them. */
export async function holdOpen(sessions: readonly Session[], failure: string): Promise<void> {
  const held = sessions.flatMap((session) => (session.isOver ? [] : (servers.get(session)?.holdOpen(failure) ?? [])));
  if (held.length > 0) await Promise.race(held);
}
