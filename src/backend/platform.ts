/** Whether to take the paths of other systems, which `TTYSNAP_PORTABLE=1` lets Linux test. */
export function usesPortablePty(): boolean {
  return process.platform === 'win32' || process.env.TTYSNAP_PORTABLE === '1';
}

/** Whether to use what only Linux offers. */
export function usesLinux(): boolean {
  return process.platform === 'linux' && !usesPortablePty();
}

/** A search path on which the system's own tools come first. */
export function systemPath(): string {
  return `/bin:/usr/bin:${process.env.PATH ?? ''}`;
}
