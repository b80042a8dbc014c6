/** What a system can do. */
export interface Platform {
  /** Windows has ConPTY, named pipes and taskkill, and no signals, Perl or shell. */
  readonly isWindows: boolean;
  /** Linux exposes processes in /proc. */
  readonly isLinux: boolean;
  /** Only node-pty's public API can be used, and there is no keeper. */
  readonly usesPortablePty: boolean;
  /** Whether the keeper should try to become the parent of each orphan. */
  readonly adoptsOrphans: boolean;
  /** The flags that make `ps` list every process, on systems without /proc. */
  readonly psFlags: string | undefined;
  /** Whether the system delays the first run of each new script to scan it. */
  readonly scansNewScripts: boolean;
}

const NATIVE: Platform = {
  isWindows: process.platform === 'win32',
  isLinux: process.platform === 'linux',
  usesPortablePty: process.platform === 'win32',
  adoptsOrphans: process.platform === 'linux',
  psFlags: process.platform === 'linux' ? undefined : 'axeww',
  scansNewScripts: process.platform === 'darwin',
};

/** `TTYSNAP_PORTABLE` selects one of these, so that the code paths for other systems can be tested on Linux. */
const STAND_INS: Readonly<Record<string, Platform>> = {
  // With these flags `ps` shows no environment, as macOS does for its system programs.
  macos: { ...NATIVE, isLinux: false, adoptsOrphans: false, psFlags: 'axww', scansNewScripts: true },
  // As under qemu-user and in some sandboxes.
  'no-adoption': { ...NATIVE, adoptsOrphans: false },
  1: { ...NATIVE, isLinux: false, usesPortablePty: true },
};

export const platform = (): Platform => STAND_INS[process.env.TTYSNAP_PORTABLE ?? ''] ?? NATIVE;

/** A search path on which the system's own tools come first. */
export const systemPath = (): string => `/bin:/usr/bin:${process.env.PATH ?? ''}`;
