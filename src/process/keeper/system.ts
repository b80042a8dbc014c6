// System constants for the keeper, which loads no module to look them up. Linux's are from include/uapi/asm-generic,
// and those of macOS from bsd/sys/ttycom.h and bsd/sys/termios.h in xnu 11417.
import { constants } from 'node:fs';
import { CELL_HEIGHT, CELL_WIDTH } from '../../screen/render/shapes.js';
import { platform } from '../../support/platform.js';
import type { Field } from './messages.js';

/** The requests of `ioctl`. */
interface Requests {
  readonly unlock: readonly number[];
  readonly getName: number;
  readonly takeTerminal: number;
  readonly setForeground: number;
  readonly setSize: number;
  readonly getSettings: number;
  readonly setSettings: number;
}

/** A `struct termios`. */
interface Termios {
  readonly length: number;
  readonly flagBytes: number;
  /** The input, output, control and local flags. */
  readonly flags: readonly number[];
  readonly keysAt: number;
  /** The special keys, in the system's order. */
  readonly keys: readonly number[];
  readonly speedsAt: readonly number[];
}

export interface System {
  readonly requests: Requests;
  readonly termios: Termios;
}

const ctrl = (key: string): number => key.charCodeAt(0) ^ 0x40;
const BAUD_RATE = 38_400;

// Both systems get the line settings of node-pty, which stored goldens of `stty -a` show:
//   brkint icrnl ixon ixany imaxbel iutf8, opost onlcr, cs8 cread hupcl, and
//   isig icanon iexten echo echoe echok echoke echoctl.

export const LINUX: System = {
  requests: {
    unlock: [0x40045431], // TIOCSPTLCK
    getName: 0x80045430, // TIOCGPTN
    takeTerminal: 0x540e, // TIOCSCTTY
    setForeground: 0x5410, // TIOCSPGRP
    setSize: 0x5414, // TIOCSWINSZ
    getSettings: 0x5401, // TCGETS
    setSettings: 0x5402, // TCSETS
  },
  termios: {
    length: 36,
    flagBytes: 4,
    flags: [0x6d02, 0x5, 0x4bf, 0x8a3b],
    keysAt: 17,
    // prettier-ignore
    keys: Object.values({
      intr: ctrl('C'), quit: ctrl('\\'), erase: ctrl('?'), kill: ctrl('U'), eof: ctrl('D'), time: 0, min: 1, swtch: 0,
      start: ctrl('Q'), stop: ctrl('S'), susp: ctrl('Z'), eol: 0xff, rprnt: ctrl('R'), discard: ctrl('O'),
      werase: ctrl('W'), lnext: ctrl('V'), eol2: 0xff,
    }),
    speedsAt: [],
  },
};

/** Disables a special key on macOS. Otherwise Ctrl+Y and Ctrl+T would not reach the program, which they do on Linux. */
const OFF = 0xff;

export const MACOS: System = {
  requests: {
    unlock: [0x20007454, 0x20007452], // TIOCPTYGRANT, TIOCPTYUNLK
    getName: 0x40807453, // TIOCPTYGNAME
    takeTerminal: 0x20007461, // TIOCSCTTY
    setForeground: 0x80047476, // TIOCSPGRP
    setSize: 0x80087467, // TIOCSWINSZ
    getSettings: 0x40487413, // TIOCGETA
    setSettings: 0x80487414, // TIOCSETA
  },
  termios: {
    length: 72,
    flagBytes: 8,
    flags: [0x6b02, 0x3, 0x4b00, 0x5cf],
    keysAt: 32,
    // prettier-ignore
    keys: Object.values({
      eof: ctrl('D'), eol: OFF, eol2: OFF, erase: ctrl('?'), werase: ctrl('W'), kill: ctrl('U'), reprint: ctrl('R'),
      spare: OFF, intr: ctrl('C'), quit: ctrl('\\'), susp: ctrl('Z'), dsusp: OFF, start: ctrl('Q'), stop: ctrl('S'),
      lnext: ctrl('V'), discard: ctrl('O'), min: 1, time: 0, status: OFF, lastSpare: OFF,
    }),
    speedsAt: [56, 64],
  },
};

/** Other processors use different constants or a different byte order. */
const PROCESSORS: readonly string[] = ['x64', 'arm64', 'arm', 'ia32', 'riscv64', 'loong64'];
const SYSTEMS: Partial<Record<NodeJS.Platform, System>> = { linux: LINUX, darwin: MACOS };
const PRCTL_CALLS: Partial<Record<NodeJS.Architecture, number>> = { x64: 157, arm64: 167 };

/** Undefined on systems where the keeper cannot set up a terminal. */
export const THIS_SYSTEM: System | undefined = PROCESSORS.includes(process.arch)
  ? SYSTEMS[process.platform]
  : undefined;

/** The names and values of `%system` in keeper.pl. */
export function factsForKeeper(): Field[] {
  const { adoptsOrphans, psFlags = '' } = platform();
  const prctl = (adoptsOrphans && PRCTL_CALLS[process.arch]) || 0;
  const facts: Record<string, Field> = { ...THIS_SYSTEM?.requests, nonBlocking: constants.O_NONBLOCK, prctl, psFlags };
  return Object.entries(facts).flat();
}

export function lineSettingsOf({ termios }: System): Buffer {
  const bytes = Buffer.alloc(termios.length);
  for (const [index, flags] of termios.flags.entries()) bytes.writeUInt32LE(flags, index * termios.flagBytes);
  bytes.set(termios.keys, termios.keysAt);
  for (const offset of termios.speedsAt) bytes.writeUInt32LE(BAUD_RATE, offset);
  return bytes;
}

/** A `struct winsize`. */
export function windowSize(cols: number, rows: number): Uint8Array {
  return new Uint8Array(Uint16Array.of(rows, cols, cols * CELL_WIDTH, rows * CELL_HEIGHT).buffer);
}
