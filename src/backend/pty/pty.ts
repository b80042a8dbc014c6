import type { LineSettings } from './line-settings.js';

/** How a program ended. */
export interface ExitStatus {
  /** Null after a signal. */
  readonly code: number | null;
  /** A name such as `'SIGTERM'`, or null. */
  readonly signal: string | null;
}

/** `exited with code 1`. */
export function describeExit({ code, signal }: ExitStatus): string {
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}

export interface PtyOptions {
  readonly command: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  readonly cols: number;
  readonly rows: number;
  /** The bytes are valid only during the call. */
  readonly onData: (bytes: Buffer) => void;
  /** Asked at exit: whether anybody can still want `settingsAtExit`, which takes a few milliseconds to read. */
  readonly wantsSettings: () => boolean;
  /** Called once, after the last output. */
  readonly onExit: (status: ExitStatus) => void;
}

/** A program on a pseudo-terminal. Every method is safe to call after it has exited. */
export interface Pty {
  readonly pid: number;
  /** The device that the program sees, where that is known. */
  readonly device: string | undefined;
  /** How many bytes of input wait for room in the kernel. */
  readonly queued: number;
  /** The settings that the program left, on systems where they outlast it. */
  readonly settingsAtExit: LineSettings | undefined;
  write(bytes: Buffer): void;
  resize(cols: number, rows: number): void;
  /** Delivers the output that is ready, without waiting. */
  drain(): void;
  /** Whether the kernel holds input that the program has not read. Absent where that cannot be known. */
  readonly hasUnreadInput: (() => Promise<boolean>) | undefined;
}

/** Whether to use what only Linux offers. `TTYSNAP_PORTABLE=1` lets the paths of other systems be tested there. */
export function usesLinux(): boolean {
  return process.platform === 'linux' && process.env.TTYSNAP_PORTABLE !== '1';
}
