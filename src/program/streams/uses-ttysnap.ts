import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const SIGN_OF_USE = /ttysnap|mountTerminal|\.to(?:ContainText|ContainOnRow|BeOnScreen|Match(?:Inline)?Screen)/;
const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"]*)['"]/g;
const ENDINGS = ['', '.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'];
/** A helper is near its test. The code under test may be large, and is not read to its end. */
const MOST_IMPORT_STEPS = 2;

function fileAt(path: string): string | undefined {
  // TypeScript writes `.js` for a `.ts` file.
  const stems = [path, path.replace(/\.[cm]?jsx?$/, ''), `${path}/index`];
  const candidates = stems.flatMap((stem) => ENDINGS.map((ending) => stem + ending));
  return candidates.find((each) => existsSync(each) && statSync(each).isFile());
}

/** Whether a test file, or a helper that it imports, names ttysnap or one of its matchers. */
export function usesTtysnap(path: string, stepsLeft: number = MOST_IMPORT_STEPS): boolean {
  const text = readFileSync(path, 'utf8');
  if (SIGN_OF_USE.test(text)) return true;
  if (stepsLeft === 0) return false;
  const imported = Array.from(text.matchAll(RELATIVE_IMPORT), ([, name = '']) => fileAt(resolve(dirname(path), name)));
  return imported.some((file) => file !== undefined && usesTtysnap(file, stepsLeft - 1));
}
