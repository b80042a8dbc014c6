// `TTYSNAP_PORTABLE` lets Linux test the paths of other systems: `1` takes those of Windows, and `macos` those of macOS.

/** Whether to go through node-pty's public API. */
export function usesPortablePty(): boolean {
  return process.platform === 'win32' || process.env.TTYSNAP_PORTABLE === '1';
}

/** Whether to use what only Linux offers. */
export function usesLinux(): boolean {
  return process.platform === 'linux' && !usesPortablePty() && process.env.TTYSNAP_PORTABLE !== 'macos';
}

/** A search path on which the system's own tools come first. */
export function systemPath(): string {
  return `/bin:/usr/bin:${process.env.PATH ?? ''}`;
}
