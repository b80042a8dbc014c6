// Maps the coverage of Node programs onto their source files, and from there onto any other build of those files.
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type * as TraceMapping from '@jridgewell/trace-mapping';
import type { CountedRange, LoadedScript } from '../../src/addons/node/messages.js';
import { getOrCreate } from '../../src/support/collections.js';
import { load } from '../../src/support/package.js';

/** A position in built code, and the position in the source file that it came from. */
interface Origin {
  readonly offset: number;
  readonly path: string;
  /** Starts at 1. */
  readonly line: number;
  readonly column: number;
}

/** For each line of a source file, the execution count that applies from each column on. */
type LineCounts = Map<number, Map<number, number>>;

/** If a file has several of these comments, the last one applies. */
const MAP_COMMENT = /^\/\/[#@] sourceMappingURL=(\S+)\s*$/gm;
const TOKEN = /[\w$]+|\S/g;

function sourceMapOf(code: string, path: string): TraceMapping.TraceMap | undefined {
  const reference = [...code.matchAll(MAP_COMMENT)].at(-1)?.[1];
  if (reference === undefined) return undefined;
  const { TraceMap } = load('@jridgewell/trace-mapping') as typeof TraceMapping;
  const fileUrl = pathToFileURL(path);
  const inlineMap = /^data:[^,]*base64,(.*)/.exec(reference)?.[1];
  if (inlineMap) return new TraceMap(Buffer.from(inlineMap, 'base64').toString(), fileUrl.href);
  const mapUrl = new URL(reference, fileUrl);
  return existsSync(mapUrl) ? new TraceMap(readFileSync(mapUrl, 'utf8'), mapUrl.href) : undefined;
}

/** Sorted by position in the code. Code without a source map is its own source. */
function originsOf(code: string, path: string): Origin[] {
  const lineStarts = [0, ...Array.from(code.matchAll(/\n/g), ({ index }) => index + 1)];
  const map = sourceMapOf(code, path);
  if (!map) {
    return lineStarts.flatMap((start, row) => {
      const tokens = code.slice(start, lineStarts[row + 1]).matchAll(TOKEN);
      return Array.from(tokens, ({ index }) => ({ offset: start + index, path, line: row + 1, column: index }));
    });
  }
  const origins: Origin[] = [];
  const paths = new Map<string, string>();
  const { eachMapping } = load('@jridgewell/trace-mapping') as typeof TraceMapping;
  eachMapping(map, ({ generatedLine, generatedColumn, source, originalLine, originalColumn }) => {
    if (!source?.startsWith('file:')) return;
    const offset = (lineStarts[generatedLine - 1] ?? code.length) + generatedColumn;
    const sourcePath = getOrCreate(paths, source, () => fileURLToPath(source));
    origins.push({ offset, path: sourcePath, line: originalLine ?? 0, column: originalColumn ?? 0 });
  });
  return origins;
}

/** A line that the program's build has left out never ran. */
function countAt(lines: LineCounts, { line, column }: Origin): number {
  const columns = lines.get(line);
  if (!columns) return 0;
  for (let at = column; at >= 0; at--) {
    const count = columns.get(at);
    if (count !== undefined) return count;
  }
  const [firstCount = 0] = columns.values();
  return firstCount;
}

/** Sums the coverage of several program runs. */
export class ProgramCoverage {
  /** The execution count of each character, by path and then by the code that ran under that path. */
  readonly #counts = new Map<string, Map<string, Uint32Array>>();

  add({ path, coverage }: LoadedScript): void {
    if (!coverage) return;
    const { code, ranges } = coverage;
    const added = new Uint32Array(code.length);
    const outerFirst = ranges.toSorted((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset);
    for (const { startOffset, endOffset, count } of outerFirst) added.fill(count, startOffset, endOffset);
    const versions = getOrCreate(this.#counts, path, () => new Map<string, Uint32Array>());
    const earlier = versions.get(code);
    versions.set(code, earlier ? added.map((count, offset) => count + (earlier[offset] ?? 0)) : added);
  }

  /** The counts of each source file, with one entry for each script that was built from it. */
  bySource(): Map<string, LineCounts[]> {
    const sources = new Map<string, LineCounts[]>();
    for (const [scriptPath, versions] of this.#counts) {
      for (const [code, counts] of versions) {
        for (const [path, lines] of countsBySource(originsOf(code, scriptPath), counts)) {
          getOrCreate(sources, path, () => []).push(lines);
        }
      }
    }
    return sources;
  }
}

/**
 * If several positions share an origin, the last wins, since a compiler puts helpers before the code that uses them.
 */
function countsBySource(origins: readonly Origin[], counts: Uint32Array): Map<string, LineCounts> {
  const sources = new Map<string, LineCounts>();
  for (const { offset, path, line, column } of origins) {
    const lines = getOrCreate(sources, path, (): LineCounts => new Map());
    getOrCreate(lines, line, () => new Map<number, number>()).set(column, counts[offset] ?? 0);
  }
  return sources;
}

/** The ranges that V8 would have reported if `code` had run instead of the scripts. The first covers all of `code`. */
export function rangesFor(code: string, path: string, scripts: readonly LineCounts[]): CountedRange[] {
  const changes: { startOffset: number; count: number }[] = [];
  for (const origin of originsOf(code, path)) {
    const count = scripts.reduce((sum, lines) => sum + countAt(lines, origin), 0);
    if (count !== changes.at(-1)?.count) changes.push({ startOffset: origin.offset, count });
  }
  const stretches = changes.map((change, index) => ({
    ...change,
    endOffset: changes[index + 1]?.startOffset ?? code.length,
  }));
  return [{ startOffset: 0, endOffset: code.length + 1, count: 0 }, ...stretches];
}
