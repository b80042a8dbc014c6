// Checks on the private parts of other packages, which any release of theirs may change.
import { unsupported } from './errors.js';

/** The `typeof` of each member that we use. */
export type Shape<T> = { readonly [Key in keyof T]?: 'function' | 'object' | 'string' | 'number' | 'boolean' };

/** Returns `value` if it has the expected members, and throws otherwise. `owner` is the package's name. */
export function withShape<T>(value: unknown, shape: Shape<T>, owner: string): T {
  const members = Object(value) as Record<string, unknown>;
  const misfit = Object.entries(shape).find(([key, type]) => typeof members[key] !== type)?.[0];
  if (misfit === undefined) return value as T;
  throw unsupported(
    `This version of ${owner} has changed its ${misfit}, which ttysnap relies on. Upgrade ttysnap, or go back to an earlier ${owner}.`,
  );
}
