// Turns our SVG pictures into pixels, with the fonts of this machine.
import { required } from '../../support/collections.js';
import { errnoOf } from '../../support/errors.js';
import { load } from '../../support/package.js';
import type { Warn } from '../../support/problem.js';
import { invalid } from '../../support/validate.js';

export interface Raster {
  /** Red, green, blue and alpha, row by row. Each read makes a copy. */
  readonly pixels: Buffer;
  asPng(): Buffer;
}

interface Resvg {
  readonly Resvg: new (svg: string, options: object) => { render(): Raster };
}

/** A picture is drawn at double size, unless that would exceed this many pixels. */
const MOST_PIXELS = 16_000_000;

/** resvg cannot read colour fonts, and would leave a blank for these. */
const EMOJI = /(?<=>)(?:\p{Emoji_Presentation}|[^<>]\ufe0f)[^<]*(?=<\/text>)/gu;

function loadResvg(format: string): Resvg {
  try {
    return load('@resvg/resvg-js') as Resvg;
  } catch (error) {
    if (errnoOf(error) !== 'MODULE_NOT_FOUND') throw error;
    throw invalid(
      `A ${format} needs the optional package @resvg/resvg-js. Install it with: npm install --save-dev @resvg/resvg-js`,
    );
  }
}

/** `format` is what the pixels are for. */
export function rasterize(svg: string, zoom: number, format: 'PNG' | 'GIF', warn: Warn): Raster {
  const { Resvg } = loadResvg(format);
  const drawable = svg.replace(EMOJI, '\ufffd');
  if (drawable !== svg) warn(`A ${format} cannot show emoji, so each is drawn as \ufffd. SVG and HTML keep them.`);
  return new Resvg(drawable, { fitTo: { mode: 'zoom', value: zoom }, logLevel: 'off' }).render();
}

export function svgToPng(svg: string, warn: Warn): Buffer {
  const [, width, height] = required(/width="(\d+)" height="(\d+)"/.exec(svg));
  const zoom = Number(width) * Number(height) * 4 > MOST_PIXELS ? 1 : 2;
  return rasterize(svg, zoom, 'PNG', warn).asPng();
}
