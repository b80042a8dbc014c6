import { resolve } from 'node:path';
import { ImageFiles } from '../../goldens/storage/image-files.js';
import { type Content, layOut, rowsOf } from '../../screen/cells/content.js';
import type { Grid } from '../../screen/cells/grid.js';
import { imagesOf } from '../../screen/cells/images.js';
import { type PixelsByHash, toDataUrl, withPixels } from '../../screen/cells/stored-images.js';
import { isPicturePath, pixelsInPicture } from '../../screen/golden/picture-text.js';
import { printGolden } from '../../screen/golden/print.js';
import { toHtml } from '../../screen/render/html.js';
import { escapeMarkup } from '../../screen/render/paint.js';
import { drawPicture } from '../../screen/render/picture.js';
import { toSvg } from '../../screen/render/svg.js';
import { resolveTheme, type Theme } from '../../screen/render/theme.js';
import { itemAt } from '../../support/collections.js';
import { describeProblem, type Problem } from '../../support/problem.js';
import { quote, visible } from '../../support/text.js';
import { invalid } from '../../support/validate.js';
import { writeOutput } from '../output/output-file.js';
import { reviewOfTrace } from '../review/review.js';
import { readShown, type Shown } from '../review/shown.js';
import { toAnimatedSvg } from '../trace/animation.js';
import { toDemo } from '../trace/demo.js';
import { toGif } from '../trace/gif.js';
import { describePiped } from '../trace/timeline.js';
import { isSameFile, readInput, readTheme } from './files.js';
import { output } from './output.js';
import { writePicture } from './pictures.js';
import { writeReview } from './review.js';

export interface ShowFlags extends Partial<Record<'svg' | 'png' | 'gif' | 'html' | 'name' | 'theme', string>> {
  readonly color?: boolean;
}

function captioned(html: string, name: string): string {
  return name ? `<figure><figcaption>${escapeMarkup(name)}</figcaption>${html}</figure>` : html;
}

/** The pixels of a golden's images, as far as they are stored in its file or beside it. */
function storedPixelsOf(file: string, golden: Content): PixelsByHash {
  const hashes = imagesOf({ rows: rowsOf(golden) }).map(({ hash }) => hash);
  if (hashes.length > 0 && isPicturePath(file)) return pixelsInPicture(readInput(file));
  const files = new ImageFiles(resolve(file));
  const pngs = hashes.map((hash) => [hash, files.read(hash)] as const);
  return Object.fromEntries(pngs.flatMap(([hash, png]) => (png ? [[hash, toDataUrl(png)]] : [])));
}

function writePictures(
  file: string,
  shown: readonly Shown[],
  flags: ShowFlags,
  chosen: Theme | undefined,
  problems: string[],
): string[] {
  const { name, content, timeline } = itemAt(shown, 0);
  const gridOf = (golden: Content): Grid => withPixels(layOut(golden), storedPixelsOf(file, golden));
  const theme = chosen ?? timeline?.theme ?? resolveTheme();
  if ((flags.svg || flags.png) && shown.length > 1) {
    throw invalid(
      `A picture shows one golden. Choose it with --name: ${shown
        .slice(0, 20)
        .map((each) => quote(each.name))
        .join(', ')}`,
    );
  }
  if (flags.gif && !timeline) {
    throw invalid(`--gif needs a trace, but ${quote(file)} holds a golden. Use --png or --svg.`);
  }
  const demo = timeline && toDemo(timeline, theme);
  const still = (): string => toSvg(demo ? itemAt(demo.frames, -1).grid : gridOf(content), theme);
  if (flags.svg) writePicture(flags.svg, 'svg', demo ? toAnimatedSvg(demo) : still(), name, output.warn);
  if (flags.png) writePicture(flags.png, 'png', still(), name, output.warn);
  if (flags.gif && demo) writeOutput('gif', flags.gif, toGif(demo, output.warn));
  if (flags.html && timeline) {
    writeReview(flags.html, reviewOfTrace(name, file, { ...timeline, theme }, problems));
  } else if (flags.html) {
    const figures = shown.map((each) => captioned(toHtml(gridOf(each.content), theme), each.name));
    writePicture(flags.html, 'html', figures.join('\n'), shown.length === 1 && name ? name : file, output.warn);
  }
  return [flags.svg, flags.png, flags.gif, flags.html].filter((path) => path !== undefined);
}

export function showFile(file: string, flags: ShowFlags): void {
  if ([flags.svg, flags.png, flags.gif, flags.html].some((path) => path && isSameFile(path, file))) {
    throw invalid(`The picture would overwrite ${quote(file)}. Give it a name of its own.`);
  }
  const theme = readTheme(flags.theme);
  const problems: Problem[] = [];
  const shown = readShown(file, readInput(file), flags.name, problems);
  const warnings = problems.map(describeProblem);
  warnings.forEach(output.warn);
  if (problems.length > 0) {
    process.exitCode = 1;
  } else if (shown.length === 0) {
    throw invalid(`${quote(file)} holds no golden${flags.name ? ` named ${quote(flags.name)}` : ''} and no trace.`);
  }
  const written = shown.length > 0 ? writePictures(file, shown, flags, theme, warnings) : [];
  const blocks = shown.map(({ name, content, timeline }) => {
    const steps = timeline?.steps.map(({ time, label }) => `${time.toFixed(3).padStart(8)}  ${visible(label)}`) ?? [];
    const piped = timeline && describePiped(timeline);
    return [
      ...(name ? [visible(name)] : []),
      ...steps,
      drawPicture(content, { color: output.hasColor(flags.color), isWhole: true, theme }),
      ...(piped ? [piped] : []),
    ].join('\n');
  });
  const screens = shown.map(({ name, content }) => ({ name, golden: printGolden(content) }));
  output.result({ screens, files: written }, written.length > 0 ? `Wrote ${written.join(', ')}.` : blocks.join('\n\n'));
}
