// The golden inside an SVG picture. It stands as text in the picture's metadata, and is all that a test compares.
import type { PixelsByHash } from '../cells/stored-images.js';

const OPENING = '<metadata id="ttysnap-golden">';
const CLOSING = '</metadata>';

/** XML has no way to write the last two of these, so they become an instruction to the reader. */
const SPECIAL = /[&<>\ufffe\uffff]/g;
const ESCAPES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '\ufffe': '<?char FFFE?>',
  '\uffff': '<?char FFFF?>',
};
const CHARACTERS = new Map(Object.entries(ESCAPES).map(([char, escape]) => [escape, char]));

export const isPicturePath = (path: string): boolean => /\.svg$/i.test(path);

/** Puts a golden into one of our SVG pictures. */
export function embedGolden(svg: string, golden: string): string {
  const afterRootTag = svg.indexOf('>') + 1;
  const text = golden.replace(SPECIAL, (char) => ESCAPES[char] ?? char);
  return [svg.slice(0, afterRootTag), OPENING, text, CLOSING, svg.slice(afterRootTag)].join('\n');
}

/** Whether a text is a picture with a golden inside, damaged or not. Its first lines are enough to tell. */
export function isPictureGolden(text: string): boolean {
  return /^\s*<(?:svg\b|\?xml\b|<{6})/.test(text) && text.includes(OPENING);
}

/** The golden in a picture, and the line on which it starts. */
export function extractGolden(picture: string): { readonly text: string; readonly line: number } {
  const lineAt = (index: number): number => picture.slice(0, index).split(/\r\n|\r|\n/).length;
  // A conflict in the drawing alone must fail too, since no browser could show the file.
  const conflict = /^<{7} .*/m.exec(picture);
  if (conflict) return { text: conflict[0], line: lineAt(conflict.index) };
  const start = picture.indexOf(OPENING) + OPENING.length;
  const end = picture.indexOf(CLOSING, start);
  const escaped = picture.slice(start, end < 0 ? undefined : end);
  return {
    text: escaped.replace(/&\w+;|<\?char \w+\?>/g, (escape) => CHARACTERS.get(escape) ?? escape),
    line: lineAt(start),
  };
}

/** The pixels of the images that a picture shows. */
export function pixelsInPicture(picture: string): PixelsByHash {
  const images = picture.matchAll(/<image data-hash="([\da-f]{12})"[^>]* href="(data:image\/png;base64,[^"]*)"/g);
  return Object.fromEntries(Array.from(images, ([, hash = '', href = '']) => [hash, href]));
}
