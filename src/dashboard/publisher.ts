import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { after } from '../support/clock.js';
import { readMessages, toLine } from '../support/ndjson.js';
import { addressOf, ensurePrivate } from '../support/private-folder.js';
import { shared } from '../support/shared.js';
import { shortHash } from '../support/hash.js';
import { uniqueName } from '../support/unique.js';
import { listTerminals } from '../terminal/registry.js';
import { Board } from './board.js';
import { discoveryFolder, isDashboardRunning } from './discovery.js';
import { showLocalTerminals } from './local.js';

/** The terminals of this process, on offer to a dashboard. */
export interface Publisher {
  /** Stops offering them. */
  readonly stop: () => void;
}

const RECHECK_INTERVAL_MS = 2000;

/** There is one socket however often `publish` is called, so that each terminal appears once. */
const state = shared<{ close?: (() => void) | undefined; holders: Set<object>; isWatching: boolean }>(
  'publisher',
  () => ({ holders: new Set(), isWatching: false }),
);

function open(): () => void {
  const path = join(ensurePrivate(discoveryFolder()), `p-${shortHash(uniqueName())}.sock`);
  const board = new Board();
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(
      socket
        .unref()
        .on('error', () => {})
        .on('close', () => sockets.delete(socket)),
    );
    board.stream(socket, toLine);
    const answer = async (id: string): Promise<unknown> =>
      socket.write(toLine({ id, scrollback: (await board.sources.get(id)?.scrollback()) ?? [] }));
    readMessages(
      socket,
      1000,
      (id) => socket.writableLength < 2 ** 24 && void answer(String(id)),
      () => socket.destroy(),
    );
  });
  // A socket refuses connections between bind and listen, and a dashboard deletes one that refuses. So it gets the name
  // that dashboards look for only once it listens.
  const unlisted = path.replace(/sock$/, 'new');
  const isPipe = process.platform === 'win32';
  // `exclusive` binds at once and here, even in a cluster worker.
  server
    .on('error', () => {})
    .listen({ path: isPipe ? addressOf(path) : unlisted, exclusive: true })
    .unref();
  if (isPipe) writeFileSync(path, '');
  else if (server.listening) renameSync(unlisted, path);
  const hide = showLocalTerminals(board);
  const remove = (): void => rmSync(path, { force: true });
  process.once('exit', remove);
  return () => {
    board.flush();
    for (const socket of sockets) socket.end();
    server.close();
    hide();
    process.off('exit', remove);
    remove();
  };
}

/**
 * Offers this process's terminals to `ttysnap dashboard`, as NDJSON on a socket that only this user can reach. It never
 * keeps the process alive. While a dashboard runs, this happens by itself.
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

/** Publishes for as long as there are terminals and a dashboard, whichever came first. It never throws. */
export function publishWhileWatched(): void {
  if (state.isWatching || process.env.TTYSNAP_PUBLISH === '0') return;
  state.isWatching = true;
  let publisher: Publisher | undefined;
  const check = (): void => {
    state.isWatching = listTerminals().length > 0;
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
