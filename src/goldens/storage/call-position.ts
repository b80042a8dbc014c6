// Finds where in the user's source a matcher was called, from a stack that the runner has source-mapped.
import { isAbsolute, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A place in a source file. As in a stack, lines and columns count from 1. */
export interface SourcePosition {
  readonly path: string;
  readonly line: number;
  readonly column: number;
}

const NAMED_FRAME = /^\s+at .*? \((.+):(\d+):(\d+)\)$/;
const BARE_FRAME = /^\s+at (?:async )?(.+):(\d+):(\d+)$/;

function parseFrame(frame: string): SourcePosition | undefined {
  const [, place, line, column] = NAMED_FRAME.exec(frame) ?? BARE_FRAME.exec(frame) ?? [];
  if (place === undefined) return undefined;
  const path = place.startsWith('file:') ? fileURLToPath(place) : place;
  return isAbsolute(path) ? { path: resolve(path), line: Number(line), column: Number(column) } : undefined;
}

/** The innermost call in a stack that is in the user's own code. */
export function callerOf(site: { readonly stack?: string }, testPath: string): SourcePosition | undefined {
  const isUsers = ({ path }: SourcePosition): boolean =>
    path === resolve(testPath) || !/[\\/]node_modules[\\/]/.test(path);
  const frames = (site.stack ?? '').split('\n').map(parseFrame);
  return frames.find((frame) => frame !== undefined && isUsers(frame));
}
