// The inline goldens that the tests of one file have produced. Each is validated at once, so that its own test fails if
// it cannot be written. All are written at the end, since a write shifts every later line.
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { messageOf, type TtysnapError, writeFailure } from '../../support/errors.js';
import { assertReplaceable, replaceFile } from '../../support/replace-file.js';
import { quote } from '../../support/text.js';
import type { SourcePosition } from './call-position.js';
import { INLINE_MATCHER, type InlineCall } from './inline-calls.js';
import { InlineSource } from './inline-source.js';
import { type LoadedFile, readLoadedFile } from './loaded-file.js';

/** A call of the inline matcher as it ran. */
export interface RunningCall {
  readonly position: SourcePosition | undefined;
  readonly argumentCount: number;
  /** The golden that it was given. */
  readonly golden: string | undefined;
}

interface StagedFile {
  /** The file as the runner loaded it. */
  readonly source: InlineSource;
  readonly goldens: Map<number, string>;
}

const FILE_CHANGED = 'the file has changed since the tests were loaded. Run them again';

function cannotWrite(place: string, cause: unknown): TtysnapError {
  return writeFailure(`The inline golden cannot be written to ${place}, which is left as it was: ${messageOf(cause)}.`);
}

function decode(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  throw new Error('it is not saved as UTF-8');
}

/**
 * Throws unless the call in the source has a place for its golden, and has the arguments that were passed at run time.
 */
function assertWritable(call: InlineCall, running: RunningCall): void {
  const hasGoldenArgument = running.golden !== undefined || running.argumentCount > 1;
  if (hasGoldenArgument && !call.literal) {
    throw new Error(
      'its golden is not a plain string or template in the call. Remove that argument, or update it by hand',
    );
  }
  const hasSameCount = call.argumentCount === undefined || call.argumentCount === running.argumentCount;
  if (!hasSameCount || call.literal?.value !== running.golden) throw new Error(FILE_CHANGED);
}

const keyOf = ({ path, line, column }: SourcePosition): string => `${path}:${line}:${column}`;

export class InlineGoldens {
  readonly #testFile: LoadedFile;
  readonly #files = new Map<string, StagedFile>();
  readonly #taken = new Map<string, string>();

  constructor(testFile: LoadedFile) {
    this.#testFile = testFile;
  }

  /** The golden that an earlier run of this call has claimed. */
  takenAt(position: SourcePosition): string | undefined {
    return this.#taken.get(keyOf(position));
  }

  /** Claims the golden of a call, and returns an undo function. */
  take(position: SourcePosition, golden: string): () => void {
    this.#taken.set(keyOf(position), golden);
    return () => this.#taken.delete(keyOf(position));
  }

  /** Queues a golden to be written at the end, and returns an undo function. Throws if it cannot be written. */
  stage(running: RunningCall, golden: string): () => void {
    const { position } = running;
    if (!position) throw cannotWrite('the test', 'the stack does not show where the matcher was called');
    try {
      const { source, goldens } = this.#open(position.path);
      const index = source.indexOfCallAt(position.line, position.column);
      const call = source.calls[index];
      if (!call) throw new Error(`there is no call of .${INLINE_MATCHER}() there. Call the matcher by that name`);
      assertWritable(call, running);
      // A full disk or a read-only file should fail a test, and not only the end of the run.
      if (goldens.size === 0) assertReplaceable(position.path, source.withGoldens(new Map([[index, golden]])));
      goldens.set(index, golden);
      return () => goldens.delete(index);
    } catch (error) {
      throw cannotWrite(`line ${position.line} of ${quote(position.path, 300)}`, error);
    }
  }

  /** Call this before the runner writes its own inline snapshots, and call the returned function afterwards. */
  prepareSave(): () => void {
    const files = [...this.#files].filter(([, file]) => file.goldens.size > 0);
    const writes = files.map(([path, file]) => {
      const isUnchanged = readLoadedFile(path).bytes?.toString() === file.source.text;
      return () => write(path, file, isUnchanged);
    });
    return () => {
      for (const each of writes) each();
    };
  }

  #open(path: string): StagedFile {
    let file = this.#files.get(path);
    if (!file) {
      const bytes = (path === this.#testFile.path && this.#testFile.bytes) || readFileSync(path);
      file = { source: new InlineSource(decode(bytes), path), goldens: new Map() };
      this.#files.set(path, file);
    }
    return file;
  }
}

/** The runner may have added its own snapshots by this point, so calls are found by index instead of by position. */
function write(path: string, { source, goldens }: StagedFile, wasUnchanged: boolean): void {
  try {
    const current = new InlineSource(decode(readFileSync(path)), path);
    // Another worker, running the same file in another project, may have written them already.
    if (current.holds(goldens)) return;
    if (!wasUnchanged || current.calls.length !== source.calls.length) throw new Error(FILE_CHANGED);
    replaceFile(path, current.withGoldens(goldens));
  } catch (error) {
    throw cannotWrite(quote(path, 300), error);
  }
}
