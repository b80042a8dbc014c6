// One locale for all systems: text is UTF-8, and dates, numbers, sorting and messages are those of C.

export const LOCALE_VARIABLE: RegExp = /^(?:LC_[A-Z]+|LANGUAGE)$/;

const PARTS_BESIDE_ENCODING: readonly string[] = ['LC_COLLATE', 'LC_MESSAGES', 'LC_MONETARY', 'LC_NUMERIC', 'LC_TIME'];

/** Not every macOS has `C.UTF-8`. Nothing is fixed for a test that has chosen its own `LANG`. */
export function localeVariables(system: NodeJS.Platform, hasOwnLanguage: boolean): Record<string, string> {
  if (system !== 'darwin') return { LANG: 'C.UTF-8' };
  const parts = hasOwnLanguage ? [] : PARTS_BESIDE_ENCODING;
  return { LANG: 'en_US.UTF-8', ...Object.fromEntries(parts.map((name) => [name, 'C'])) };
}
