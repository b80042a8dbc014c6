// What the test's thread and the tracer's thread tell each other. Times are milliseconds on the program's timeline.
import type { MessagePort } from 'node:worker_threads';
import type { Confinement, Forked } from '../../process/pty/supervisor.js';

export interface Channel {
  readonly port: MessagePort;
  /** Its one number goes up with each order, which wakes the tracer. */
  readonly bell: Int32Array;
}

export interface Settings {
  /** The date at which a clock that stands still starts. Without it, time flows from the real date. */
  readonly startTime: number | undefined;
  readonly seed: number | undefined;
  /** The path of a socket of ttysnap's, whose traffic the program does not wait for. */
  readonly ownSocket: string | undefined;
}

/** The program's time is `process.uptime()` plus `aheadMs`, but at least `floorMs`. */
export interface Position {
  /** -Infinity for a clock that stands still. */
  readonly aheadMs: number;
  readonly floorMs: number;
}

export type Order =
  | { readonly name: 'attach'; readonly forked: Forked; readonly settings: Settings }
  /** On a clock that stands still, also runs the first timer that is then due. */
  | { readonly name: 'move'; readonly position: Position }
  /** Makes the program's clocks show a microsecond more. */
  | { readonly name: 'nudge' }
  /** Asks for a report, as soon as the program is asleep or has worked for a few milliseconds. */
  | { readonly name: 'report' }
  | { readonly name: 'release' };

/** Connections to anything but the program's own processes. */
export interface Outside {
  /** A sentence that names one of them. */
  readonly reason: string;
  /** The real time since the last request that has had no answer, and since the last traffic. */
  readonly requestAgeMs: number;
  readonly trafficAgeMs: number;
}

export interface Report {
  /** Whether all threads slept at one moment, with no bytes on their way to any of them. */
  readonly isAsleep: boolean;
  /** Whether the main process has ended. */
  readonly hasEnded: boolean;
  readonly hasUnreadInput: boolean;
  readonly cpuMs: number;
  /** When the next timer is due, or Infinity. */
  readonly nextTimerMs: number;
  /** A sentence that says why the program may have a timeout that runs in real time. */
  readonly obstacle: string | undefined;
  readonly outside: Outside | undefined;
}

export type Notice =
  | { readonly name: 'attached'; readonly confinement: Confinement }
  | { readonly name: 'refused'; readonly reason: string }
  | { readonly name: 'report'; readonly report: Report }
  /** The program does something that it cannot do while it is traced. */
  | { readonly name: 'fault'; readonly reason: string };

/** An order or a notice, with the program that it is about. */
export type Addressed<Message> = Message & { readonly id: number };

export const uptimeMs = (): number => process.uptime() * 1000;

export const timeAt = ({ aheadMs, floorMs }: Position): number => Math.max(uptimeMs() + aheadMs, floorMs);
