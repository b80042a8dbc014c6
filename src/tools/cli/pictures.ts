import { escapeMarkup } from '../../screen/render/paint.js';
import { svgToPng } from '../../screen/render/png.js';
import { type OutputKind, writeOutput } from '../output/output-file.js';
import type { Warn } from '../../support/problem.js';

export { svgToPng };

/** Writes a picture. `markup` is an HTML fragment for `html`, and SVG otherwise. */
export function writePicture(path: string, kind: OutputKind, markup: string, title: string, warn: Warn): void {
  const page = `<!doctype html>\n<meta charset="utf-8">\n<link rel="icon" href="data:,">\n<title>${escapeMarkup(title)}</title>\n${markup}\n`;
  if (kind === 'png') writeOutput(kind, path, svgToPng(markup, warn));
  else writeOutput(kind, path, kind === 'html' ? page : `${markup}\n`);
}
