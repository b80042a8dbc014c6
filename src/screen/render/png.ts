import { required } from '../../support/collections.js';
import { errnoOf } from '../../support/errors.js';
import { load } from '../../support/package.js';
import { invalid } from '../../support/validate.js';

interface Resvg {
  readonly Resvg: new (svg: string, options: object) => { render(): { asPng(): Buffer } };
}

/** A picture is drawn at double size, unless that would exceed this many pixels. */
const MOST_PIXELS = 16_000_000;

/** resvg cannot read colour fonts, and would leave a blank for these. */
const EMOJI = /(?<=>)(?:\p{Emoji_Presentation}|[^<>]\ufe0f)[^<]*(?=<\/text>)/gu;

/** Draws one of our SVG pictures with the fonts of this machine. */
export function svgToPng(svg: string, warn: (message: string) => void): Buffer {
  let resvg: Resvg;
  try {
    resvg = load('@resvg/resvg-js') as Resvg;
  } catch (error) {
    if (errnoOf(error) !== 'MODULE_NOT_FOUND') throw error;
    throw invalid('A PNG needs the package @resvg/resvg-js. Install it with: npm install --save-dev @resvg/resvg-js');
  }
  const [, width, height] = required(/width="(\d+)" height="(\d+)"/.exec(svg));
  const zoom = Number(width) * Number(height) * 4 > MOST_PIXELS ? 1 : 2;
  const drawable = svg.replace(EMOJI, '\ufffd');
  if (drawable !== svg) warn('A PNG cannot show emoji, so each is drawn as \ufffd. SVG and HTML keep them.');
  return new resvg.Resvg(drawable, { fitTo: { mode: 'zoom', value: zoom }, logLevel: 'off' }).render().asPng();
}
