import { realNowMs, setImmediate } from '../../clock/real-time.js';
import type { Requests } from '../../clock/requests.js';
import type { Survey } from '../messages.js';
import { isStandardOutput, openStreams, Resources } from './resources.js';

/** A signal or a key that arrived with the survey request has been handled after this many turns of the event loop. */
const FEWEST_TURNS = 2;
const MOST_TURNS = 50;

const HARMLESS = new Set(['TTYWrap', 'Timeout', 'SignalWrap']);
const CHILDREN = new Set(['ProcessWrap', 'MessagePort']);
const isFileRequest = (kind: string): boolean => /^(?:FSReq|CloseReq|FileHandle)/.test(kind);

const OUTSIDE: readonly (readonly [RegExp, string])[] = [
  [/^ProcessWrap/, 'has a child process'],
  [/^MessagePort/, 'has a worker thread or a message port'],
  [/^(?:FSEvent|StatWatcher)/, 'watches files'],
  [/^(?:TCP|UDP|Pipe|Connect|GetAddr|GetName|Query)/, 'has a socket or a pipe open'],
];

function describeOutside(kinds: readonly string[]): string | undefined {
  if (kinds.length === 0) return undefined;
  const known = OUTSIDE.find(([pattern]) => kinds.some((kind) => pattern.test(kind)));
  return known?.[1] ?? `waits on a ${kinds[0]}`;
}

/** Finds out what the program is doing or waiting for. */
export class Surveyor {
  readonly #resources = new Resources();
  readonly #requests: Requests | undefined;

  /** `requests` is needed only with a virtual clock. */
  constructor(requests: Requests | undefined) {
    this.#requests = requests;
  }

  /** Lets the program run what is queued, and then reports what is left. */
  survey(report: (survey: Survey) => void, turns: number = 1): void {
    setImmediate(() => {
      // Node's list leaves out the immediate that is running.
      const kinds = process.getActiveResourcesInfo();
      const mustGoOn = turns < FEWEST_TURNS || (kinds.includes('Immediate') && turns < MOST_TURNS);
      if (mustGoOn) this.survey(report, turns + 1);
      else report(this.#describe(kinds));
    });
  }

  #describe(kinds: readonly string[]): Survey {
    const streams = openStreams();
    const outside = kinds.filter((kind) => !HARMLESS.has(kind));
    // Piped output cannot wake the program.
    for (const _ of streams.filter(isStandardOutput)) {
      if (outside.includes('PipeWrap')) outside.splice(outside.indexOf('PipeWrap'), 1);
    }
    const connections = streams.filter((stream) => !isStandardOutput(stream));
    let traffic = outside.length;
    for (const { bytesRead = 0, bytesWritten = 0 } of connections) traffic += bytesRead + bytesWritten;
    const requestAt = this.#requests?.lastOpenAt(connections);
    const { isReadable } = this.#resources;
    return {
      work: this.#describeWork(kinds, outside.length > 0 || !isReadable),
      outside: describeOutside(outside),
      isBlind: !isReadable,
      traffic,
      youngestRequestMs: requestAt === undefined ? undefined : realNowMs() - requestAt,
      youngestChildMs: outside.some((kind) => CHILDREN.has(kind)) ? this.#resources.lastChildAgeMs : undefined,
      ...this.#resources.surveyTimers(),
      input: this.#resources.surveyInput(),
    };
  }

  #describeWork(kinds: readonly string[], waitsOnOutside: boolean): string | undefined {
    if (kinds.includes('Immediate')) return 'sets one immediate after another';
    if (kinds.some(isFileRequest)) return 'reads or writes a file';
    if (this.#resources.isComputing) return 'computes in the thread pool';
    const staysAlive = waitsOnOutside || kinds.includes('Timeout') || this.#resources.awaitsInput;
    return staysAlive ? undefined : 'is about to exit, or waits on something that cannot be seen';
  }
}
