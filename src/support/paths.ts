import { isAbsolute, relative, sep } from 'node:path';

/** Whether `path` is absolute, and is `folder` or inside it. Symlinks are not followed. */
export function isWithin(folder: string, path: string): boolean {
  if (!isAbsolute(path)) return false;
  const route = relative(folder, path);
  return route.split(sep)[0] !== '..' && !isAbsolute(route);
}

/** The working folder of this process, unless it has been deleted. */
export function workingFolder(): string | undefined {
  try {
    return process.cwd();
  } catch {
    return undefined;
  }
}
