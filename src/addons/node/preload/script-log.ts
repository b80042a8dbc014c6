// Records which of the project's files the program has loaded, and which parts of them have run.
import { appendFileSync } from 'node:fs';
import type { Debugger, Profiler, Session } from 'node:inspector';
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { toLine } from '../../../support/ndjson.js';
import { load } from '../../../support/package.js';
import type { LoadedScript, ScriptLogSettings } from '../messages.js';

/** Dependencies, and the hooks by which Yarn Plug'n'Play finds them. */
const NOT_OF_THE_PROJECT = /[\\/]node_modules[\\/]|[\\/]\.pnp\.[^\\/]+$/;

function projectPathOf(url: string): string | undefined {
  const path = url.startsWith('file:') ? fileURLToPath(url) : url;
  return isAbsolute(path) && !NOT_OF_THE_PROJECT.test(path) ? path : undefined;
}

export class ScriptLog {
  readonly #settings: ScriptLogSettings;
  readonly #session: Session;
  /** The preload's own files. */
  readonly #loadedBefore = new Set(Object.keys(load.cache));

  constructor(settings: ScriptLogSettings) {
    this.#settings = settings;
    this.#session = new (load('node:inspector') as typeof import('node:inspector')).Session();
    this.#session.connect();
    if (settings.countsCalls) {
      this.#post('Profiler.enable');
      this.#post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
    }
    this.#saveBeforeOwnEnd();
  }

  /** Appends what has happened since the last call to the log file. */
  save(): void {
    const counted = this.#settings.countsCalls
      ? this.#post<Profiler.TakePreciseCoverageReturnType>('Profiler.takePreciseCoverage').result
      : [];
    const functionsOf = new Map(counted.map(({ scriptId, functions }) => [scriptId, functions]));
    // The require cache adds the JSON files.
    const scripts: LoadedScript[] = Object.keys(load.cache).flatMap((path) => (projectPathOf(path) ? [{ path }] : []));
    for (const { scriptId, url } of this.#listScripts()) {
      const path = projectPathOf(url);
      if (path === undefined) continue;
      const ranges = functionsOf.get(scriptId)?.flatMap((each) => each.ranges);
      scripts.push({ path, coverage: ranges && { code: this.#codeOf(scriptId), ranges } });
    }
    // While the debugger is on, a `debugger` statement would stop the program.
    this.#post('Debugger.disable');
    appendFileSync(
      this.#settings.file,
      scripts
        .filter(({ path }) => !this.#loadedBefore.has(path))
        .map(toLine)
        .join(''),
    );
  }

  /** The debugger reports all scripts when it is enabled. */
  #listScripts(): Debugger.ScriptParsedEventDataType[] {
    const scripts: Debugger.ScriptParsedEventDataType[] = [];
    for (const event of ['Debugger.scriptParsed', 'Debugger.scriptFailedToParse']) {
      this.#session.on(event, ({ params }: { params: Debugger.ScriptParsedEventDataType }) => scripts.push(params));
    }
    this.#post('Debugger.enable');
    this.#session.removeAllListeners();
    return scripts;
  }

  #codeOf(scriptId: string): string {
    return this.#post<Debugger.GetScriptSourceReturnType>('Debugger.getScriptSource', { scriptId }).scriptSource;
  }

  /** A session in the same thread answers synchronously. */
  #post<Result>(method: string, parameters: object = {}): Result {
    let answer: unknown;
    this.#session.post(method, parameters, (_error, result) => {
      answer = result;
    });
    return answer as Result;
  }

  /**
   * Saves when the program exits or signals itself. A signal listener would keep a blocked program from dying, so
   * before the test sends a signal, it asks the program to save.
   */
  #saveBeforeOwnEnd(): void {
    process.on('exit', () => this.save());
    const kill = process.kill.bind(process);
    process.kill = (pid, signal) => {
      if (pid === process.pid && signal !== 0) this.save();
      return kill(pid, signal);
    };
  }
}
