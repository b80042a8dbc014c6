// Each place where a program can ask what time it is. The built-in objects stay what they are in all else.
import { override } from './override.js';

const NANOSECONDS_PER_MS = 1_000_000n;
const NANOSECONDS_PER_SECOND = 1_000_000_000n;

/** A subclass would lack the own properties of `Date.prototype`, which libraries list. */
function replaceDate(now: () => number): void {
  const NativeDate = Date;
  override(NativeDate, 'now', now);
  const VirtualDate = new Proxy(NativeDate, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [now()], newTarget) as Date,
    apply: () => new NativeDate(now()).toString(),
  });
  NativeDate.prototype.constructor = VirtualDate;
  globalThis.Date = VirtualDate;
}

function replaceInIntl(now: () => number): void {
  const { prototype } = Intl.DateTimeFormat;
  override(prototype, 'formatToParts', (formatToParts, [date = now()]) => formatToParts(date));
  // `format` is a getter, which gives the same bound function each time.
  type Format = (date?: unknown) => string;
  const descriptor = Object.getOwnPropertyDescriptor(prototype, 'format') ?? {};
  const formats = new WeakMap<Format, Format>();
  override(descriptor, 'get', (get) => {
    const format = get() as Format;
    if (!formats.has(format)) formats.set(format, (date = now()) => format(date));
    return formats.get(format);
  });
  Object.defineProperty(prototype, 'format', descriptor);
}

interface Zoned {
  toPlainDateTime(): unknown;
  toPlainDate(): unknown;
  toPlainTime(): unknown;
}

interface TemporalApi {
  readonly Now: { timeZoneId(): string };
  readonly Instant: { fromEpochMilliseconds(ms: number): { toZonedDateTimeISO(zone: unknown): Zoned } };
}

function replaceInTemporal({ Now, Instant }: TemporalApi, now: () => number): void {
  const zoned = (zone: unknown = Now.timeZoneId()): Zoned =>
    Instant.fromEpochMilliseconds(now()).toZonedDateTimeISO(zone);
  override(Now, 'instant', () => Instant.fromEpochMilliseconds(now()));
  override(Now, 'zonedDateTimeISO', (_, [zone]) => zoned(zone));
  override(Now, 'plainDateTimeISO', (_, [zone]) => zoned(zone).toPlainDateTime());
  override(Now, 'plainDateISO', (_, [zone]) => zoned(zone).toPlainDate());
  override(Now, 'plainTimeISO', (_, [zone]) => zoned(zone).toPlainTime());
}

interface MeasureOptions {
  readonly start?: unknown;
  readonly end?: unknown;
  readonly duration?: unknown;
}

/** The arguments of `performance.measure`, with the present as the end of a measure that has none. */
function withEnd([name, start, endMark]: unknown[], nowMs: number): unknown[] {
  if (endMark !== undefined) return [name, start, endMark];
  const options: MeasureOptions = typeof start === 'object' && start !== null ? start : { start };
  const hasEnd = options.end !== undefined || (options.start !== undefined && options.duration !== undefined);
  return [name, hasEnd ? options : { ...options, duration: undefined, end: nowMs }];
}

function replaceInPerformance(startTime: number, elapsedMs: () => number): void {
  const prototype = Object.getPrototypeOf(performance) as object;
  override(prototype, 'now', elapsedMs);
  override(prototype, 'mark', (mark, [name, options]) =>
    mark(name, { ...options, startTime: options?.startTime ?? elapsedMs() }),
  );
  override(prototype, 'measure', (measure, args) => measure(...withEnd(args, elapsedMs())));
  Object.defineProperty(prototype, 'timeOrigin', { get: () => startTime });
}

function replaceInProcess(elapsedMs: () => number): void {
  const nanoseconds = (): bigint => BigInt(elapsedMs()) * NANOSECONDS_PER_MS;
  override(process, 'uptime', () => elapsedMs() / 1000);
  override(process.hrtime, 'bigint', nanoseconds);
  override(process, 'hrtime', (_, [[seconds, rest] = [0, 0]]) => {
    const passed = nanoseconds() - BigInt(seconds) * NANOSECONDS_PER_SECOND - BigInt(rest);
    return [Number(passed / NANOSECONDS_PER_SECOND), Number(passed % NANOSECONDS_PER_SECOND)];
  });
}

export function replaceNow(startTime: number, elapsedMs: () => number): void {
  const now = (): number => startTime + elapsedMs();
  replaceDate(now);
  replaceInIntl(now);
  const temporal = Reflect.get(globalThis, 'Temporal') as TemporalApi | undefined;
  if (temporal) replaceInTemporal(temporal, now);
  replaceInPerformance(startTime, elapsedMs);
  replaceInProcess(elapsedMs);
}
