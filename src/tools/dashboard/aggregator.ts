import { existsSync, readdirSync, rmSync, watch, writeFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { after } from '../../support/clock.js';
import { getOrCreate } from '../../support/collections.js';
import { errnoOf, messageOf } from '../../support/errors.js';
import { readMessages, toLine } from '../../support/ndjson.js';
import { addressOf, ensurePrivate } from '../../support/private-folder.js';
import { isRecord } from '../../support/validate.js';
import type { Board } from './live/board.js';
import { BEACON, BEACON_INTERVAL_MS, PUBLISHER_FILE } from './live/discovery.js';
import {
  applyUpdate,
  checkScrollback,
  checkUpdate,
  isLive,
  NO_SCROLLBACK,
  type Pane,
  type PaneInfo,
  PING,
  type Scrollback,
} from './live/pane.js';
import { Pinger } from './pinger.js';
import { Reruns } from './reruns.js';

const MOST_MESSAGE_CHARACTERS = 64_000_000;
const MOST_PANES = 2000;
const SCROLLBACK_TIMEOUT_MS = 3000;

function asSilent(pane: Pane): Pane {
  return isLive(pane.info)
    ? { ...pane, info: { ...pane.info, state: 'silent', status: 'its process does not answer' } }
    : pane;
}

/** Puts one publisher's panes on the board. When the publisher disconnects, its running panes are marked as lost. */
function follow(board: Board, reruns: Reruns, socket: Socket, name: string, onMalformed: () => void): void {
  const panes = new Map<string, { pane: Pane; scrollback: Scrollback; waiting: Set<() => void> }>();
  const boardId = (id: string): string => `${name}/${id}`;
  /** `ending` is the state to give the pane if it has not ended yet. */
  const letGo = (id: string, ending: Pick<PaneInfo, 'state' | 'status'>): void => {
    const entry = panes.get(id);
    if (!entry) return;
    panes.delete(id);
    const { pane } = entry;
    if (isLive(pane.info)) entry.pane = { ...pane, info: { ...pane.info, ...ending } };
    board.touch(boardId(id));
    board.retire(boardId(id), pane.info.state === 'failed');
    reruns.note(boardId(id), entry.pane.info);
  };
  const pinger = new Pinger(socket, () => {
    for (const id of panes.keys()) board.touch(boardId(id));
  });
  const receive = (message: unknown): void => {
    pinger.noteAnswer();
    if (message === PING) return;
    if (isRecord(message) && 'scrollback' in message) {
      const scrollback = checkScrollback(message);
      const entry = panes.get(String(message.id));
      if (entry) entry.scrollback = scrollback;
      return entry?.waiting.forEach((wake) => wake());
    }
    const update = checkUpdate(message);
    const { id } = update;
    const pane = applyUpdate(panes.get(id)?.pane, update);
    if (!pane) return letGo(id, { state: 'closed', status: 'closed' });
    const entry = getOrCreate(panes, id, () => ({ pane, scrollback: NO_SCROLLBACK, waiting: new Set<() => void>() }));
    entry.pane = pane;
    if (panes.size > MOST_PANES) throw new RangeError('Too many panes');
    const scrollback = (): Promise<Scrollback> =>
      new Promise((resolve) => {
        const wake = (): void => {
          entry.waiting.delete(wake);
          resolve(entry.scrollback);
        };
        if (!socket.writable || !panes.has(id)) return wake();
        if (entry.waiting.size === 0) socket.write(toLine(id));
        entry.waiting.add(wake);
        after(SCROLLBACK_TIMEOUT_MS, wake, 'background');
      });
    board.sources.set(boardId(id), { read: () => (pinger.isSilent ? asSilent(entry.pane) : entry.pane), scrollback });
    if (isLive(pane.info)) board.revive(boardId(id));
    if (pane.info.state === 'closed') board.retire(boardId(id));
    board.touch(boardId(id));
    if (update.info) reruns.note(boardId(id), pane.info);
  };
  readMessages(socket, MOST_MESSAGE_CHARACTERS, receive, onMalformed);
  socket.on('close', () => {
    for (const id of panes.keys()) letGo(id, { state: 'lost', status: 'its process is gone' });
  });
}

/** Follows every publisher in a folder. Returns a function that stops this. */
export function aggregate(board: Board, folder: string, rescanMs: number, warn: (message: string) => void): () => void {
  /** A publisher that sent a malformed message stays in this map, closed, so that it is not retried. */
  const sockets = new Map<string, Socket>();
  const reruns = new Reruns(board);
  const attach = (name: string): void => {
    const path = join(folder, name);
    const socket = connect(addressOf(path));
    let isMalformed = false;
    sockets.set(name, socket);
    socket.on('close', () => isMalformed || sockets.delete(name));
    socket.on('error', (error) => {
      // A publisher listens before its file appears, so a refused connection means that it is gone.
      if (['ECONNREFUSED', 'ENOTSOCK', 'ENOENT'].includes(errnoOf(error) ?? '')) {
        rmSync(path, { force: true, recursive: true });
      }
    });
    follow(board, reruns, socket, name, () => {
      isMalformed = true;
      warn(`The publisher ${name} sent something malformed, and was dropped.`);
      socket.destroy();
    });
  };
  const scan = (): void => {
    const names = new Set(readdirSync(ensurePrivate(folder)).filter((name) => PUBLISHER_FILE.test(name)));
    for (const name of names) if (!sockets.has(name)) attach(name);
    for (const [name, socket] of sockets) if (!names.has(name) && socket.destroyed) sockets.delete(name);
  };
  const beat = (): void => writeFileSync(join(ensurePrivate(folder), BEACON), '');
  beat();
  scan();
  let complaint: string | undefined;
  const orWarn = (action: () => void) => (): void => {
    try {
      action();
    } catch (error) {
      if (complaint !== messageOf(error)) warn(messageOf(error));
      complaint = messageOf(error);
    }
  };
  // The watcher catches a test worker that would be gone before the next scan. It also recreates the beacon file when
  // another dashboard deletes it on exit.
  const relight = orWarn(() => existsSync(join(folder, BEACON)) || beat());
  const watcher = watch(folder, (_, name) => (name === BEACON ? relight : orWarn(scan))()).on('error', () => {});
  const timers = [setInterval(orWarn(scan), rescanMs), setInterval(orWarn(beat), BEACON_INTERVAL_MS)];
  return () => {
    timers.forEach(clearInterval);
    watcher.close();
    for (const socket of sockets.values()) socket.destroy();
    rmSync(join(folder, BEACON), { force: true });
  };
}
