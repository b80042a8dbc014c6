import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

/**
 * A test file as the runner loaded it. Stack positions refer to this text, even if the file is edited during the run.
 */
export interface LoadedFile {
  readonly path: string;
  readonly bytes: Buffer | undefined;
}

export function readLoadedFile(path: string): LoadedFile {
  try {
    return { path: resolve(path), bytes: readFileSync(path) };
  } catch {
    return { path: resolve(path), bytes: undefined };
  }
}
