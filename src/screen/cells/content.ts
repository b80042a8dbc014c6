// What a golden holds: a screen, or a transcript.
import { getOrCreate, itemAt } from '../../support/collections.js';
import type { ExitStatus } from '../../support/exit-status.js';
import { type GoldenFormat, type Grid, gridOfRows, isKnownPlain, plainRow, type Row } from './grid.js';
import type { Style } from './style.js';
import type { WidthModel } from './width.js';

export const PIPED_STREAMS = ['stdout', 'stderr'] as const;
export type PipedStream = (typeof PIPED_STREAMS)[number];

export interface Section {
  /** Absent in the first section, which holds the terminal's lines, or the one stream that was asked for. */
  readonly stream?: PipedStream;
  /** Lines are not padded, so their lengths vary. */
  readonly lines: readonly Row[];
}

export type TranscriptEnding = ExitStatus | 'running';

/** The lines that a program has printed. */
export interface TranscriptContent {
  readonly kind: 'transcript';
  readonly sections: readonly Section[];
  readonly ending: TranscriptEnding;
  readonly widths: WidthModel;
  readonly format?: GoldenFormat | undefined;
}

export type Content = Grid | TranscriptContent;

/** `exit 0`, `signal SIGTERM` or `running`, as in a transcript's header. */
export function endingWords(ending: TranscriptEnding): string {
  if (ending === 'running') return ending;
  return ending.signal ? `signal ${ending.signal}` : `exit ${ending.code}`;
}

/** The exit status that a golden records, if any. */
export function exitIn(content: Content): ExitStatus | undefined {
  return content.kind === 'transcript' && content.ending !== 'running' ? content.ending : undefined;
}

export function transcriptOfLines(
  lines: readonly Row[],
  ending: TranscriptEnding,
  widths: WidthModel,
): TranscriptContent {
  return { kind: 'transcript', sections: [{ lines }], ending, widths };
}

/** The rows of a screen as one section, or the sections of a transcript. */
export function sectionsOf(content: Content): readonly Section[] {
  return content.kind === 'screen' ? [{ lines: content.rows }] : content.sections;
}

/** The rows of a screen, or the lines of all sections. */
export function rowsOf(content: Content): readonly Row[] {
  const parts = sectionsOf(content).map(({ lines }) => lines);
  return parts.length === 1 ? itemAt(parts, 0) : parts.reduce((all, part) => all.concat(part));
}

/** Changes the rows of a screen, or each section of a transcript on its own. */
export function mapRows<Kind extends Content>(content: Kind, change: (rows: readonly Row[]) => readonly Row[]): Kind {
  if (content.kind === 'screen') return { ...content, rows: change(content.rows) };
  return { ...content, sections: content.sections.map((section) => ({ ...section, lines: change(section.lines) })) };
}

/** Whether the predicate is true for the style of any cell of a row. It must be false for the plain style. */
export function hasStyleWhere(row: Row, predicate: (style: Style) => boolean): boolean {
  return !isKnownPlain(row) && row.styles.some(predicate);
}

/** Changes each style for which `isAffected` is true. Returns the same object if there is none. */
export function mapStyles<Kind extends Content>(
  content: Kind,
  isAffected: (style: Style) => boolean,
  change: (style: Style) => Style,
): Kind {
  const changed = new Map<Style, Style>();
  const changeStyle = (style: Style): Style =>
    isAffected(style) ? getOrCreate(changed, style, () => change(style)) : style;
  const changeRow = (row: Row): Row =>
    hasStyleWhere(row, isAffected) ? { ...row, styles: row.styles.map(changeStyle) } : row;
  const result = mapRows(content, (rows) => rows.map(changeRow));
  return changed.size > 0 ? result : content;
}

/** Lays content out as a grid, with a heading above each piped stream. Row numbers in messages refer to this grid. */
export function layOut(content: Content): Grid {
  if (content.kind === 'screen') return content;
  const { sections, widths } = content;
  const parts = sections.flatMap(({ stream, lines }) => [stream ? [plainRow(`── ${stream} ──`, widths)] : [], lines]);
  return gridOfRows(
    parts.reduce((all, part) => all.concat(part)),
    widths,
  );
}

/** Whether the content is a screen that grows to fit its output. */
export function isOpenEnded(content: Content): content is Grid & { isOpenEnded: true } {
  return content.kind === 'screen' && content.isOpenEnded === true;
}
