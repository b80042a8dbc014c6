import { escapeMarkup } from '../screen/render/paint.js';
import { svgToPng } from '../screen/render/png.js';
import { writeOutput } from './files.js';
import { output } from './output.js';

export type PictureKind = 'svg' | 'png' | 'html';

/** Writes a picture. `markup` is an HTML fragment for `html`, and SVG otherwise. */
export function writePicture(path: string, kind: PictureKind, markup: string, title: string): void {
  const page = `<!doctype html>\n<meta charset="utf-8">\n<link rel="icon" href="data:,">\n<title>${escapeMarkup(title)}</title>\n${markup}\n`;
  if (kind === 'png') writeOutput(path, svgToPng(markup, output.warn));
  else writeOutput(path, kind === 'html' ? page : `${markup}\n`);
}
