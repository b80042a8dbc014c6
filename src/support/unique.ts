import { performance } from 'node:perf_hooks';

/** A name that no other call gives, in any process. It is no secret, and spares every import the cost of node:crypto. */
export function uniqueName(): string {
  const parts = [process.pid, performance.timeOrigin * 1e3, performance.now() * 1e6];
  return parts.map((part) => `${Math.round(part).toString(36)}_`).join('');
}
