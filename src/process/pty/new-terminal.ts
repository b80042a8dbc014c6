// Opens a PTY with its keeper. When spawns come close together, the next is prepared while the current program starts.
import { constants, openSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { getPriority } from 'node:os';
import { ReadStream } from 'node:tty';
import { isMainThread } from 'node:worker_threads';
import { now } from '../../support/clock.js';
import { platform } from '../../support/platform.js';
import { withShape } from '../../support/shape.js';
import { shared } from '../../support/shared.js';
import { dismissLater, IDLE_LIFETIME_MS } from '../keeper/idle-keepers.js';
import { Keeper } from '../keeper/keeper.js';
import { readText } from '../linux/proc.js';

/** Unlike a master from node-pty, one that Node opens is inherited by no other child of this process. */
const MULTIPLEXER = '/dev/ptmx';
const OPEN_FLAGS = constants.O_RDWR | constants.O_NOCTTY;

export interface NewTerminal {
  /** The PTY's descriptor, which the caller must close. */
  readonly master: number;
  readonly keeper: Keeper;
}

interface Spare extends NewTerminal {
  readonly inheritance: string;
  readonly cancelDismissal: () => void;
}

const state = shared<{ spare?: Spare | undefined; lastStartAt: number }>('spare terminal', () => ({
  lastStartAt: -Infinity,
}));

/** Avoids `openSync`: a worker thread does not see a stream close the descriptor, and would close it again on exit. */
async function openUntracked(): Promise<number> {
  const file = await open(MULTIPLEXER, OPEN_FLAGS);
  const { fd } = file;
  const key = Object.getOwnPropertySymbols(file).find(({ description }) => description === 'kHandle');
  const handle: unknown = key && Reflect.get(file, key);
  withShape<{ releaseFD(): void }>(handle, { releaseFD: 'function' }, 'Node').releaseFD();
  return fd;
}

/** Closes through a stream, since a worker thread warns when `closeSync` gets a descriptor that it does not track. */
export function closeMaster(master: number): void {
  new ReadStream(master).destroy();
}

function withKeeper(perl: string, master: number): NewTerminal {
  try {
    return { master, keeper: new Keeper(perl, master) };
  } catch (error) {
    closeMaster(master);
    throw error;
  }
}

/** The state that a child inherits and a test can change. Only Linux lets us read the umask without setting it. */
function currentInheritance(): string | undefined {
  const lines = readText('/proc/self/status')?.match(/^(?:Umask|Uid|Gid|Groups):.*/gm);
  return lines?.length === 4 ? [...lines, getPriority()].join() : undefined;
}

function takeSpare(): Spare | undefined {
  const { spare } = state;
  state.spare = undefined;
  spare?.cancelDismissal();
  return spare;
}

function dismissSpareTerminal(): void {
  const spare = takeSpare();
  spare?.keeper.quit();
  if (spare) closeMaster(spare.master);
}

export function openTerminal(perl: string): NewTerminal | Promise<NewTerminal> {
  if (!isMainThread) return openUntracked().then((master) => withKeeper(perl, master));
  const { spare } = state;
  if (spare && (spare.keeper.wasKilled || spare.inheritance !== currentInheritance())) dismissSpareTerminal();
  return takeSpare() ?? withKeeper(perl, openSync(MULTIPLEXER, OPEN_FLAGS));
}

/** Called just after a program has started. */
export function prepareNextTerminal(perl: string): void {
  const isInSeries = now() - state.lastStartAt < IDLE_LIFETIME_MS;
  state.lastStartAt = now();
  if (!isInSeries || state.spare || !isMainThread || !platform().isLinux) return;
  const inheritance = currentInheritance();
  if (inheritance === undefined) return;
  try {
    const terminal = withKeeper(perl, openSync(MULTIPLEXER, OPEN_FLAGS));
    const cancelDismissal = dismissLater(dismissSpareTerminal);
    state.spare = { ...terminal, inheritance, cancelDismissal };
  } catch {
    // The next spawn will hit the same limit, and report it.
  }
}
