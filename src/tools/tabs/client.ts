import { spawn } from 'node:child_process';
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { CommandError } from '../../support/command-error.js';
import { readMessages, toLine } from '../../support/ndjson.js';
import { packageFile, version } from '../../support/package.js';
import { withYarnHooks } from '../../support/plug-and-play.js';
import { addressOf } from '../../support/private-folder.js';
import type { Warn } from '../../support/problem.js';
import { MOST_REQUEST_CHARACTERS } from '../attach/served-client.js';
import type { ActionName, ActionRequest, ActionResult, Answer } from './messages.js';
import { findRuntimePaths, type Greeting, type RuntimePaths } from './protocol.js';

const GREETING_TIMEOUT_MS = 30_000;

/** An open connection to a runtime that has sent its greeting. */
export interface Connection {
  readonly socket: Socket;
  readonly greeting: Greeting;
  onMessage: (message: unknown) => void;
}

/** Returns undefined if no runtime answers. Nothing has been sent by then, so it is safe to start one and retry. */
export function greet(path: string): Promise<Connection | undefined> {
  return new Promise((resolve, reject) => {
    const socket = connect(addressOf(path));
    let connection: Connection | undefined;
    const receive = (message: unknown): void => {
      if (connection) return connection.onMessage(message);
      socket.setTimeout(0);
      connection = { socket, greeting: message as Greeting, onMessage: () => {} };
      resolve(connection);
    };
    readMessages(socket, Infinity, receive, () => socket.destroy());
    socket.setTimeout(GREETING_TIMEOUT_MS, () => {
      reject(
        new CommandError(
          'RUNTIME_FAILED',
          `The runtime at ${path} does not answer. It may have been stopped by a signal.`,
        ),
      );
      socket.destroy();
    });
    socket.on('error', () => {}).on('close', () => resolve(undefined));
  });
}

/** Starts a runtime, and waits until it listens or finds that another one does. Tabs bring their own environment. */
function startRuntime(): Promise<void> {
  const isNeeded = ([name]: [string, unknown]): boolean =>
    /^(?:TTYSNAP_(?!DEBUG).*|PATH|HOME|XDG_\w+_(?:DIR|HOME)|TMPDIR|TEMP|SystemRoot)$/i.test(name);
  const env = { ...Object.fromEntries(Object.entries(process.env).filter(isNeeded)), NODE_OPTIONS: withYarnHooks() };
  const child = spawn(process.execPath, [packageFile('dist', 'cli.cjs'), 'serve'], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  let complaint = '';
  child.stderr.on('data', (text: Buffer) => {
    complaint += text.toString();
  });
  return new Promise((resolve, reject) => {
    child.stdout.once('data', () => {
      for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
      child.unref();
      resolve();
    });
    child
      .on('error', reject)
      .on('close', () =>
        reject(new CommandError('RUNTIME_FAILED', `The runtime could not start. ${complaint.trim()}`)),
      );
  });
}

/** The warning about tabs that ended with a killed runtime. If several commands run at once, only one gets it. */
export function claimLostTabs({ tabList }: RuntimePaths): string | undefined {
  const claimed = `${tabList}.${process.pid}`;
  try {
    renameSync(tabList, claimed);
  } catch {
    return undefined;
  }
  const names = readFileSync(claimed, 'utf8').trim();
  rmSync(claimed);
  return names ? `The runtime of this folder was killed, and these tabs ended with it: ${names}.` : undefined;
}

const opensTab = (action: ActionName): boolean => action === 'open' || action === 'exec';

/** Connects to this workspace's runtime. It starts one only for an action that opens a tab. */
export async function connectToRuntime(action: ActionName, warn: Warn): Promise<Connection | undefined> {
  const mayStart = opensTab(action);
  const paths = findRuntimePaths();
  let connection = await greet(paths.socket);
  // A new runtime reports its predecessor's tabs itself, since by then the list may belong to a live runtime.
  const lost = connection || mayStart ? undefined : claimLostTabs(paths);
  if (lost) warn(lost);
  // A retry is needed only if a runtime with no tabs exited just as this command connected.
  for (let round = 0; !connection && mayStart && round < 5; round++) {
    connection = await startRuntime().then(() => greet(paths.socket));
  }
  if (!connection && mayStart) {
    throw new CommandError('RUNTIME_FAILED', `A runtime started, but does not answer at ${paths.socket}.`);
  }
  if (!connection) return undefined;
  const { greeting, socket } = connection;
  if (greeting?.workspace === paths.workspace && (action === 'stop' || greeting.version === version())) {
    return connection;
  }
  socket.destroy();
  if (greeting?.workspace !== paths.workspace) {
    throw new CommandError(
      'RUNTIME_FAILED',
      `${paths.socket} belongs to another folder. Set TTYSNAP_RUNTIME_DIR to a new one.`,
    );
  }
  const advice = 'Its tabs are untouched. Go on with that version, or end them with: ttysnap close --all';
  throw new CommandError(
    'VERSION_MISMATCH',
    `This is ttysnap ${version()}, but this folder's runtime is ${greeting.version}. ${advice}`,
  );
}

/** Sends a request, and returns its result. */
export function ask<Name extends ActionName>(
  connection: Connection,
  request: ActionRequest<Name>,
  warn: Warn,
): Promise<ActionResult<Name>> {
  return new Promise((resolve, reject) => {
    const line = toLine(request);
    if (line.length > MOST_REQUEST_CHARACTERS) {
      throw new CommandError('OUT_OF_RANGE', `A command may carry at most ${MOST_REQUEST_CHARACTERS} characters.`);
    }
    const { socket, onMessage: next } = connection;
    const onClose = (): void => reject(new CommandError('RUNTIME_FAILED', 'The runtime ended before it answered.'));
    connection.onMessage = (message) => {
      const { result, warnings = [], error } = message as Answer<Name>;
      connection.onMessage = next;
      socket.off('close', onClose);
      warnings.forEach((warning) => warn(warning));
      if (error) reject(new CommandError(error.code, error.message));
      else resolve(result as ActionResult<Name>);
    };
    socket.on('close', onClose).write(line);
  });
}
