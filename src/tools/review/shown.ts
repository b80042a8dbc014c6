import { asOneGolden, findGoldens, holdsCode, readFound } from '../../goldens/storage/find.js';
import type { Content } from '../../screen/cells/content.js';
import type { Problem } from '../../support/problem.js';
import { quote } from '../../support/text.js';
import { invalid } from '../../support/validate.js';
import { looksLikeCast, parseCast } from '../trace/cast.js';
import { replay } from '../trace/replay.js';
import type { Timeline } from '../trace/timeline.js';

/** A golden, or the last screen of a trace. */
export interface Shown {
  readonly name: string;
  readonly content: Content;
  readonly timeline?: Timeline;
}

function readTrace(file: string, text: string, problems: Problem[]): Shown[] {
  const { cast, problems: damage } = parseCast(text, file);
  problems.push(...damage);
  if (!cast) return [];
  const { screen, timeline } = replay(cast);
  return [{ name: cast.title, content: screen.content, timeline }];
}

/** The goldens or the trace in a file. `wanted` selects goldens by their whole name, or else by a part of it. */
export function readShown(file: string, text: string, wanted: string | undefined, problems: Problem[]): Shown[] {
  if (/\.cast$/i.test(file) || looksLikeCast(text)) {
    if (wanted !== undefined) throw invalid(`--name chooses among goldens, but ${quote(file)} is a trace.`);
    return readTrace(file, text, problems);
  }
  const all = findGoldens(file, text);
  // Any other file is read as a golden, so that the message says what is wrong with it.
  if (all.length === 0 && !holdsCode(file)) all.push(asOneGolden(text));
  const exact = all.filter(({ name }) => name === wanted);
  const chosen = exact.length > 0 ? exact : all.filter(({ name }) => name.includes(wanted ?? ''));
  return chosen.flatMap((found) => {
    const content = readFound(found, file, problems);
    return content ? [{ name: found.name, content }] : [];
  });
}
