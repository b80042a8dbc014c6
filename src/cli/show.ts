import { asOneGolden, findGoldens, holdsCode, readFound } from '../golden/find.js';
import { printGolden } from '../golden/print.js';
import type { Grid } from '../grid/grid.js';
import { toHtml } from '../render/html.js';
import { drawPicture } from '../render/picture.js';
import { toSvg } from '../render/svg.js';
import { resolveTheme, type Theme } from '../render/theme.js';
import type { Problem } from '../support/problem.js';
import { itemAt } from '../support/required.js';
import { quote, visible } from '../support/text.js';
import { invalid } from '../support/validate.js';
import { looksLikeCast, parseCast } from '../trace/cast.js';
import { replay } from '../trace/replay.js';
import type { Timeline } from '../trace/timeline.js';
import { isSameFile, readInput, readTheme } from './files.js';
import { output } from './output.js';
import { writePicture } from './pictures.js';
import { reportProblems, writeReview } from './review.js';

export interface ShowFlags extends Partial<Record<'svg' | 'png' | 'html' | 'name' | 'theme', string>> {
  readonly color?: boolean;
}

interface Shown {
  readonly name: string;
  readonly grid: Grid;
  readonly timeline?: Timeline;
}

function read(file: string, wanted: string | undefined, problems: Problem[]): Shown[] {
  const text = readInput(file);
  if (/\.cast$/i.test(file) || looksLikeCast(text)) {
    if (wanted !== undefined) throw invalid(`--name chooses among goldens, but ${quote(file)} is a trace.`);
    const { cast, problems: damage } = parseCast(text, file);
    problems.push(...damage);
    return [cast ?? []]
      .flat()
      .map((each) => ({ name: each.title, ...replay(each) }))
      .map(({ screen, ...rest }) => ({ ...rest, grid: screen.grid }));
  }
  const all = findGoldens(file, text);
  // Any other file is read as a golden, so that the message says what is wrong with it.
  if (all.length === 0 && !holdsCode(file)) all.push(asOneGolden(text));
  const exact = all.filter(({ name }) => name === wanted);
  return (exact.length > 0 ? exact : all.filter(({ name }) => name.includes(wanted ?? ''))).flatMap((found) =>
    [readFound(found, file, problems) ?? []].flat().map((grid) => ({ name: found.name, grid })),
  );
}

function writePictures(
  file: string,
  shown: readonly Shown[],
  flags: ShowFlags,
  chosen: Theme | undefined,
  problems: string[],
): string[] {
  const { name, grid, timeline } = itemAt(shown, 0);
  const theme = chosen ?? timeline?.theme ?? resolveTheme();
  if ((flags.svg || flags.png) && shown.length > 1) {
    throw invalid(
      `A picture shows one golden. Choose it with --name: ${shown
        .slice(0, 20)
        .map((each) => quote(each.name))
        .join(', ')}`,
    );
  }
  for (const kind of ['svg', 'png'] as const)
    if (flags[kind]) writePicture(flags[kind], kind, toSvg(grid, theme), name);
  if (flags.html && timeline) {
    const entry = {
      title: name,
      file,
      status: 'trace',
      message: '',
      pairs: [],
      timelines: [{ ...timeline, theme }],
    } as const;
    writeReview(flags.html, { title: 'Trace', labels: ['', ''], problems, entries: [entry] });
  } else if (flags.html) {
    writePicture(flags.html, 'html', shown.map((each) => toHtml(each.grid, theme)).join('<br>\n'), name || file);
  }
  return [flags.svg, flags.png, flags.html].filter((path) => path !== undefined);
}

export function showFile(file: string, flags: ShowFlags): void {
  if ([flags.svg, flags.png, flags.html].some((path) => path && isSameFile(path, file)))
    throw invalid(`The picture would overwrite ${quote(file)}. Give it a name of its own.`);
  const theme = readTheme(flags.theme);
  const problems: Problem[] = [];
  const shown = read(file, flags.name, problems);
  const told = reportProblems(problems);
  if (problems.length > 0) process.exitCode = 1;
  else if (shown.length === 0)
    throw invalid(`${quote(file)} holds no golden${flags.name ? ` named ${quote(flags.name)}` : ''} and no trace.`);
  const written = shown.length > 0 ? writePictures(file, shown, flags, theme, told) : [];
  const blocks = shown.map(({ name, grid, timeline }) => {
    const marks =
      timeline?.marks.slice(-20).map(({ time, label }) => `${time.toFixed(3).padStart(8)}  ${visible(label)}`) ?? [];
    return [
      ...(name ? [visible(name)] : []),
      ...marks,
      drawPicture(grid, { color: output.hasColor(flags.color), isWhole: true, theme }),
    ].join('\n');
  });
  const screens = shown.map(({ name, grid }) => ({ name, golden: printGolden(grid) }));
  output.result({ screens, files: written }, written.length > 0 ? `Wrote ${written.join(', ')}.` : blocks.join('\n\n'));
}
