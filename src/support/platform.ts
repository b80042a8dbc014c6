/** What a system can do. */
export interface Platform {
  /** It has ConPTY, named pipes and taskkill, and no signals, FIFOs or shell. */
  readonly isWindows: boolean;
  /** Linux tells of processes in /proc, and keeps a terminal's settings after its program has gone. */
  readonly isLinux: boolean;
  /** Only node-pty's public API can be used. */
  readonly usesPortablePty: boolean;
  /** A UTF-8 locale that is always installed. */
  readonly locale: string;
  /** The ioctl that sets a terminal's foreground group, where it is known. */
  readonly foregroundIoctl: number | undefined;
}

const FOREGROUND_IOCTLS: Partial<Record<NodeJS.Platform, number>> = { linux: 0x5410, darwin: 0x80047476 };

const NATIVE: Platform = {
  isWindows: process.platform === 'win32',
  isLinux: process.platform === 'linux',
  usesPortablePty: process.platform === 'win32',
  locale: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
  foregroundIoctl: ['x64', 'arm64'].includes(process.arch) ? FOREGROUND_IOCTLS[process.platform] : undefined,
};

/** `TTYSNAP_PORTABLE` lets Linux test the paths of other systems. */
const STAND_INS: Readonly<Record<string, Platform>> = {
  macos: { ...NATIVE, isLinux: false },
  1: { ...NATIVE, isLinux: false, usesPortablePty: true },
};

export const platform = (): Platform => STAND_INS[process.env.TTYSNAP_PORTABLE ?? ''] ?? NATIVE;

/** A search path on which the system's own tools come first. */
export const systemPath = (): string => `/bin:/usr/bin:${process.env.PATH ?? ''}`;
