import { visible } from './text.js';

/** A value as source code. Text from a screen cannot break out of it. */
export function literal(value: unknown): string {
  if (typeof value === 'string') return `'${visible(value.replace(/[\\']/g, '\\$&'))}'`;
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  const entries = Object.entries(value).filter(([, each]) => each !== undefined);
  return `{ ${entries.map(([key, each]) => `${key}: ${literal(each)}`).join(', ')} }`;
}
