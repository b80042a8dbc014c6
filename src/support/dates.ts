import { isDate } from 'node:util/types';
import { rule, type Rule } from './validate.js';

const ISO_DATE = /^\d{4}-\d\d-\d\d(?<time>T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?<zone>Z|[+-]\d\d:\d\d)?)?$/;

/** `Date.parse` takes the 30th of February for a day in March. */
const isInCalendar = (day: string): boolean => new Date(day).getUTCDate() === Number(day.slice(-2));

/** Returns NaN for anything but a date. A string must be ISO 8601: other formats parse in the machine's time zone. */
export function startTimeOf(value: unknown): number {
  if (isDate(value) || typeof value === 'number') return new Date(value).getTime();
  const parts = typeof value === 'string' ? ISO_DATE.exec(value) : null;
  if (!parts || !isInCalendar(parts[0].slice(0, 10))) return NaN;
  return Date.parse(parts.groups?.time && !parts.groups.zone ? `${parts[0]}Z` : parts[0]);
}

export const assertStartTime: Rule = rule(
  "a Date, a number of milliseconds, or a date such as '2026-01-01T09:00:00Z'",
  (value) => !Number.isNaN(startTimeOf(value)),
);
