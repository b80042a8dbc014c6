// Reads what Vitest answers when a worker asks for a file's build.
import { readFileSync } from 'node:fs';

export interface FetchedBuild {
  readonly code?: string;
  /** Since Vitest 5.1, the source map is not in the code. This is its JSON. */
  readonly sourceMap?: string;
  /** A file that holds the build, in place of the other fields. */
  readonly tmp?: string;
}

/** In a build file, the source map's JSON follows this marker. */
const SOURCE_MAP_MARK = '\n//# vitestSourceMap=';
const INLINE_MAP_COMMENT = '\n//# sourceMappingURL=data:application/json;';

function readBuild(file: string): FetchedBuild {
  const text = readFileSync(file, 'utf8');
  const markAt = text.lastIndexOf(SOURCE_MAP_MARK);
  if (markAt === -1) return { code: text };
  return { code: text.slice(0, markAt), sourceMap: text.slice(markAt + SOURCE_MAP_MARK.length) };
}

/** The code with its source map appended. Returns undefined without a map, since counts would land on wrong lines. */
export function mappedCodeOf(build: FetchedBuild): string | undefined {
  const { code, sourceMap } = build.tmp === undefined ? build : readBuild(build.tmp);
  if (code === undefined) return undefined;
  if (sourceMap) return `${code}${INLINE_MAP_COMMENT}base64,${Buffer.from(sourceMap).toString('base64')}\n`;
  return code.includes(INLINE_MAP_COMMENT) ? code : undefined;
}
