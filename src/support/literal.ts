import { visible } from './text.js';
import { isRecord, isRegExp } from './validate.js';

/** Whether `literal` can print a value without losing any of it. */
export function isPlainData(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isPlainData);
  if (!isRecord(value)) return typeof value !== 'function';
  const isPlainObject = Object.prototype.toString.call(value) === '[object Object]';
  return isPlainObject && Object.values(value).every(isPlainData);
}

/** Source code that `literal` writes as it is. */
export class Code {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

const keyLiteral = (key: string): string => (/^[A-Za-z_$][\w$]*$/.test(key) ? key : literal(key));

/** Prints a value as source code. Strings are escaped, so text from a screen cannot inject code. */
export function literal(value: unknown): string {
  if (typeof value === 'string') return `'${visible(value.replace(/[\\']/g, '\\$&'))}'`;
  if (value instanceof Code) return value.source;
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (isRegExp(value)) return visible(String(value));
  if (!isRecord(value)) return String(value);
  const entries = Object.entries(value).filter(([, each]) => each !== undefined);
  if (entries.length === 0) return '{}';
  return `{ ${entries.map(([key, each]) => `${keyLiteral(key)}: ${literal(each)}`).join(', ')} }`;
}
