// `term.saveTrace`: writes a terminal's trace in the format that the file's ending names.
import { extname } from 'node:path';
import type { SessionReader } from '../../session/session.js';
import { redactorOf } from '../../session/state/secrets.js';
import { quote } from '../../support/text.js';
import { invalid } from '../../support/validate.js';
import { writeOutput } from '../output/output-file.js';
import { reviewOfTrace } from '../review/review.js';
import { buildPage } from '../web/build-page.js';
import { toAnimatedSvg } from './animation.js';
import { type Cast, printCast } from './cast.js';
import { toDemo } from './demo.js';
import { toGif } from './gif.js';
import { recorderOf } from './recorder.js';
import { replay } from './replay.js';

const FORMATS = ['gif', 'svg', 'html', 'cast'] as const;

function print(cast: Cast, format: (typeof FORMATS)[number]): string | Buffer {
  if (format === 'cast') return printCast(cast);
  const { timeline } = replay(cast);
  if (format === 'html') return buildPage('review', reviewOfTrace(cast.title, '', timeline, []));
  const demo = toDemo(timeline, timeline.theme);
  return format === 'svg' ? `${toAnimatedSvg(demo)}\n` : toGif(demo, (warning) => console.warn(`ttysnap: ${warning}`));
}

export function saveTraceAs(session: SessionReader, path: string): void {
  const format = FORMATS.find((each) => extname(path).toLowerCase() === `.${each}`);
  if (!format) throw invalid(`saveTrace needs a path that ends in .gif, .svg, .html or .cast, but got ${quote(path)}.`);
  const recorder = recorderOf(session);
  if (!recorder) throw invalid("This terminal has no trace to save, since it was started with trace: 'off'.");
  const redactor = redactorOf([session, ...(session.scope?.visibleSessions ?? [])]);
  writeOutput(format, path, print(recorder.cast(session.scope?.name ?? session.name, redactor), format));
}
