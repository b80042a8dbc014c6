import { renameSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { openSessions } from '../../../session/registry.js';
import type { Owner } from '../../../session/scope.js';
import type { SessionReader } from '../../../session/session.js';
import { after } from '../../../support/clock.js';
import { shortHash, uniqueName } from '../../../support/names.js';
import { readMessages, toLine } from '../../../support/ndjson.js';
import { platform } from '../../../support/platform.js';
import { ensurePrivate } from '../../../support/private-folder.js';
import { shared } from '../../../support/shared.js';
import { SocketServer } from '../../../support/socket-server.js';
import { Board } from './board.js';
import { discoveryFolder, isDashboardRunning } from './discovery.js';
import { showLocalTerminals } from './local.js';
import { PING, type Scrollback } from './pane.js';

/** Makes the terminals of this process available to a dashboard. */
export interface Publisher {
  /** Stops publishing them. */
  readonly stop: () => void;
}

const RECHECK_INTERVAL_MS = 2000;
const MOST_UNSENT_BYTES = 2 ** 24;

interface Publishing {
  /** Closes the socket. All `publish` calls share one socket, so that each terminal appears once. */
  close?: (() => void) | undefined;
  readonly holders: Set<object>;
  /** The tests, suites and files that own a terminal and have no result yet. */
  readonly owners: Set<Owner>;
  isWatching: boolean;
}

const state = shared<Publishing>('publisher', () => ({ holders: new Set(), owners: new Set(), isWatching: false }));

function sendScrollback(socket: Socket, id: string, { first, lines }: Scrollback): void {
  if (socket.writable && socket.writableLength < MOST_UNSENT_BYTES) {
    socket.write(toLine({ id, first, scrollback: lines }));
  }
}

function open(): () => void {
  const path = join(ensurePrivate(discoveryFolder()), `p-${shortHash(uniqueName())}.sock`);
  const board = new Board();
  const server = new SocketServer((socket) => {
    board.stream(socket, toLine);
    const answer = async (id: string): Promise<void> => {
      if (id === PING) return void socket.write(toLine(PING));
      const scrollback = await board.sources.get(id)?.scrollback();
      if (scrollback) sendScrollback(socket, id, scrollback);
    };
    readMessages(
      socket,
      1000,
      (id) => void answer(String(id)),
      () => socket.destroy(),
    );
  });
  // A socket refuses connections between bind and listen, and a dashboard deletes a socket that refuses. So the socket
  // is renamed to the name that dashboards look for only once it listens.
  const unlisted = path.replace(/sock$/, 'new');
  const isPipe = platform().isWindows;
  server.listen(isPipe ? path : unlisted).runInBackground(path);
  if (isPipe) writeFileSync(path, '');
  else if (server.server.listening) renameSync(unlisted, path);
  // Send an ended terminal's scrollback right away, since this process may be gone before anybody asks for it.
  const hide = showLocalTerminals(board, (id, readScrollback) => {
    for (const socket of server.sockets) sendScrollback(socket, id, readScrollback());
  });
  return () => {
    board.flush();
    for (const socket of server.sockets) socket.end();
    server.stopListening();
    hide();
  };
}

/**
 * Offers this process's terminals to `ttysnap dashboard`, as NDJSON on a socket that only this user can reach. It never
 * keeps the process alive. While a dashboard runs, ttysnap publishes automatically.
 *
 * @example
 * const publisher = publish();
 * publisher.stop();
 */
export function publish(): Publisher {
  state.close ??= open();
  const publisher = {
    stop(): void {
      if (!state.holders.delete(publisher) || state.holders.size > 0) return;
      state.close?.();
      state.close = undefined;
    },
  };
  state.holders.add(publisher);
  return publisher;
}

/** Publishes while there are both terminals and a dashboard, whichever started first. Never throws. */
export function publishWhileWatched({ resultOwner }: SessionReader): void {
  if (process.env.TTYSNAP_PUBLISH === '0') return;
  const { owners } = state;
  if (resultOwner) owners.add(resultOwner);
  if (state.isWatching) return;
  state.isWatching = true;
  let publisher: Publisher | undefined;
  const check = (): void => {
    for (const each of owners) {
      if (each.result) owners.delete(each);
    }
    state.isWatching = openSessions().length + owners.size > 0;
    try {
      if (!state.isWatching) return publisher?.stop();
      if (!publisher && isDashboardRunning()) publisher = publish();
    } catch {
      // A dashboard that cannot be reached is no reason to fail a test.
    }
    after(RECHECK_INTERVAL_MS, check, 'background');
  };
  check();
}
