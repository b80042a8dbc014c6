// Patches every API through which a program can read the time. The built-in objects are otherwise unchanged.
import { performance } from 'node:perf_hooks';
import { getOrCreate } from '../../support/collections.js';
import { Patches } from '../../support/patches.js';

const NANOSECONDS_PER_MS = 1_000_000n;
const NANOSECONDS_PER_SECOND = 1_000_000_000n;

/** Uses a proxy, since a subclass would lack the own properties of `Date.prototype`, which libraries enumerate. */
function replaceDate(patches: Patches, now: () => number): void {
  const NativeDate = Date;
  patches.override(NativeDate, 'now', now);
  const VirtualDate = new Proxy(NativeDate, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length === 0 && patches.isActive() ? [now()] : args, newTarget) as Date,
    apply: () => new NativeDate(NativeDate.now()).toString(),
  });
  patches.define(NativeDate.prototype, 'constructor', { value: VirtualDate, writable: true });
  patches.define(globalThis, 'Date', { value: VirtualDate, writable: true });
}

/** For a runner's fake timers, which replace the `DateTimeFormat` class with a function that returns plain objects. */
function replaceInFakeIntl(patches: Patches, now: () => number): void {
  const { DateTimeFormat } = Intl;
  function create(...args: ConstructorParameters<typeof DateTimeFormat>): Intl.DateTimeFormat {
    const made = new DateTimeFormat(...args);
    const formatter = new Patches(patches.isActive);
    for (const name of ['format', 'formatToParts']) {
      formatter.override(made, name, (call, [date = now()]) => call(date));
    }
    return made;
  }
  patches.define(Intl, 'DateTimeFormat', { value: Object.assign(create, DateTimeFormat), writable: true });
}

function replaceInIntl(patches: Patches, now: () => number): void {
  const { prototype } = Intl.DateTimeFormat;
  if (!Object.hasOwn(prototype, 'format')) return replaceInFakeIntl(patches, now);
  patches.override(prototype, 'formatToParts', (formatToParts, [date = now()]) => formatToParts(date));
  // `format` is a getter, which returns the same bound function each time.
  type Format = (date?: unknown) => string;
  const formats = new WeakMap<Format, Format>();
  const { get: getFormat } = Object.getOwnPropertyDescriptor(prototype, 'format') as { get: (this: object) => Format };
  patches.define(prototype, 'format', {
    get(this: object) {
      const format = getFormat.call(this);
      return getOrCreate(
        formats,
        format,
        () =>
          (date = Date.now()) =>
            format(date),
      );
    },
  });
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

function replaceInTemporal(patches: Patches, { Now, Instant }: TemporalApi, now: () => number): void {
  const zoned = (zone: unknown = Now.timeZoneId()): Zoned =>
    Instant.fromEpochMilliseconds(now()).toZonedDateTimeISO(zone);
  patches.override(Now, 'instant', () => Instant.fromEpochMilliseconds(now()));
  patches.override(Now, 'zonedDateTimeISO', (_, [zone]) => zoned(zone));
  patches.override(Now, 'plainDateTimeISO', (_, [zone]) => zoned(zone).toPlainDateTime());
  patches.override(Now, 'plainDateISO', (_, [zone]) => zoned(zone).toPlainDate());
  patches.override(Now, 'plainTimeISO', (_, [zone]) => zoned(zone).toPlainTime());
}

interface MeasureOptions {
  readonly start?: unknown;
  readonly end?: unknown;
  readonly duration?: unknown;
}

/** The arguments of `performance.measure`, with `nowMs` as the end if the measure has none. */
function withEnd([name, start, endMark]: unknown[], nowMs: number): unknown[] {
  if (endMark !== undefined) return [name, start, endMark];
  const options: MeasureOptions = typeof start === 'object' && start !== null ? start : { start };
  const hasEnd = options.end !== undefined || (options.start !== undefined && options.duration !== undefined);
  return [name, hasEnd ? options : { ...options, duration: undefined, end: nowMs }];
}

function replaceInPerformance(patches: Patches, startTime: () => number, elapsedMs: () => number): void {
  const { timeOrigin } = performance;
  const prototype = Object.getPrototypeOf(performance) as object;
  // Fake timers and jsdom each have their own `performance` object.
  if (globalThis.performance !== performance) patches.override(globalThis.performance, 'now', elapsedMs);
  patches.override(prototype, 'now', elapsedMs);
  patches.override(prototype, 'mark', (mark, [name, options]) =>
    mark(name, { ...options, startTime: options?.startTime ?? elapsedMs() }),
  );
  patches.override(prototype, 'measure', (measure, args) => measure(...withEnd(args, elapsedMs())));
  patches.define(prototype, 'timeOrigin', { get: () => (patches.isActive() ? startTime() : timeOrigin) });
}

function replaceInProcess(patches: Patches, elapsedMs: () => number): void {
  const nanoseconds = (): bigint => BigInt(elapsedMs()) * NANOSECONDS_PER_MS;
  patches.override(process, 'uptime', () => elapsedMs() / 1000);
  patches.override(process.hrtime, 'bigint', nanoseconds);
  patches.override(process, 'hrtime', (_, [[seconds, rest] = [0, 0]]) => {
    const passed = nanoseconds() - BigInt(seconds) * NANOSECONDS_PER_SECOND - BigInt(rest);
    return [Number(passed / NANOSECONDS_PER_SECOND), Number(passed % NANOSECONDS_PER_SECOND)];
  });
}

export function replaceNow(patches: Patches, startTime: () => number, elapsedMs: () => number): void {
  const now = (): number => startTime() + elapsedMs();
  replaceDate(patches, now);
  replaceInIntl(patches, now);
  const temporal = Reflect.get(globalThis, 'Temporal') as TemporalApi | undefined;
  if (temporal) replaceInTemporal(patches, temporal, now);
  replaceInPerformance(patches, startTime, elapsedMs);
  replaceInProcess(patches, elapsedMs);
}
