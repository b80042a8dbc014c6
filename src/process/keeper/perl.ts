import { delimiter, isAbsolute, join } from 'node:path';
import { platform } from '../../support/platform.js';
import { kindOf } from '../surroundings/command.js';

export const NO_PERL: string =
  'ttysnap needs Perl to run a program on a terminal, and found none in /usr/bin or on the PATH. Install it with ' +
  '"apt-get install perl-base" on Debian and Ubuntu, "apk add perl" on Alpine, "dnf install perl-interpreter" on ' +
  'Fedora, or "brew install perl" on macOS.';

/** Finds the Perl for the keeper. Prefers the system's, since one on the PATH may be a version manager's shim. */
export function findPerl(): string | undefined {
  if (platform().usesPortablePty) return undefined;
  const folders = ['/usr/bin', ...(process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder))];
  const found = folders.find((folder) => kindOf(join(folder, 'perl')) === 'program');
  return found && join(found, 'perl');
}
