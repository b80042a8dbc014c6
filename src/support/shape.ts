// Checks on the private parts of other packages, which any release of theirs may change.
import { unsupported } from './errors.js';

/** The `typeof` of each member that we use. */
export type Shape<T> = { readonly [Key in keyof T]?: 'function' | 'object' | 'string' | 'number' | 'boolean' };

/** Gives the value, or throws rather than go on with something that we would misread. `owner` names the package. */
export function withShape<T>(value: unknown, shape: Shape<T>, owner: string): T {
  const members = Object(value) as Record<string, unknown>;
  const misfit = Object.entries(shape).find(([key, type]) => typeof members[key] !== type)?.[0];
  if (misfit === undefined) return value as T;
  throw unsupported(
    `This version of ${owner} has changed its ${misfit}, which ttysnap relies on. Upgrade ttysnap, or go back to an earlier ${owner}.`,
  );
}
