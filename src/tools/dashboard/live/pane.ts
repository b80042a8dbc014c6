// What is known of one terminal, and the messages that keep a copy of it up to date. The page imports this too.
import { assertCols, assertRows, type Cursor } from '../../../screen/cells/grid.js';
import type { StoredImage } from '../../../screen/cells/stored-images.js';
import { ALL_WIDTHS, type WidthModel } from '../../../screen/cells/width.js';
import { assertTheme, type Theme } from '../../../screen/render/theme.js';
import {
  assertBoolean,
  between,
  checkOptions,
  listOf,
  oneOf,
  rule,
  type Rules,
  shapedAs,
} from '../../../support/validate.js';
import { assertCursor, assertStoredImage } from '../../trace/stored-rules.js';

/**
 * `undecided` means that the terminal has ended but its test is still running. `silent` means that its process does not
 * answer, and `lost` that the process disconnected without reporting an end.
 */
const STATES = ['running', 'undecided', 'passed', 'failed', 'closed', 'silent', 'lost'] as const;

export interface PaneInfo {
  readonly command: string;
  readonly test: string;
  readonly file: string;
  /** Why its test failed. */
  readonly message: string;
  /** Identifies the test, and stays the same across reruns. Empty outside tests. */
  readonly origin: string;
  /** Identifies the run. A pane is replaced by one with the same origin from a later round. */
  readonly round: string;
  readonly startedAt: number;
  readonly title: string;
  readonly cols: number;
  readonly rows: number;
  /** Under a runner, `passed` and `failed` are the result of its test, suite or file. Elsewhere they depend on the exit code. */
  readonly state: (typeof STATES)[number];
  readonly status: string;
  readonly theme: Theme;
  readonly widths: WidthModel;
}

/** A pane is replaced and never mutated, so that copies can be compared by identity. */
export interface Pane {
  readonly info: PaneInfo;
  readonly cursor: Cursor;
  /** Styled lines. */
  readonly lines: readonly string[];
  readonly images: readonly StoredImage[];
  /** How many rows have scrolled off the top. */
  readonly scrolled: number;
}

/** The last rows that have scrolled off, as styled lines. */
export interface Scrollback {
  /** How many rows came before these. */
  readonly first: number;
  readonly lines: readonly string[];
}

/** The server sends a heartbeat this often, so that the page can tell a quiet dashboard from a frozen one. */
export const HEARTBEAT_MS = 1500;

/** The dashboard sends this to each publisher every `HEARTBEAT_MS`, and the publisher sends it back. */
export const PING = 'ping';

export const NO_SCROLLBACK: Scrollback = { first: 0, lines: [] };

/** Whether more updates are expected for a pane. */
export const isLive = ({ state }: PaneInfo): boolean => ['running', 'undecided', 'silent'].includes(state);

/** Whether a pane is from a later run of the same test as an older one. */
export function isRerunOf(old: PaneInfo, info: PaneInfo): boolean {
  return old.origin !== '' && old.origin === info.origin && old.round !== info.round && old.startedAt < info.startedAt;
}

/** A new pane in full, or what has changed in a known one. */
export interface Update {
  readonly id: string;
  readonly info?: PaneInfo | undefined;
  readonly cursor?: Cursor | undefined;
  readonly lines?: Readonly<Record<number, string>>;
  readonly images?: readonly StoredImage[] | undefined;
  readonly scrolled?: number | undefined;
  readonly removed?: true;
}

export function diffPane(id: string, known: Pane | undefined, pane: Pane | undefined): Update | undefined {
  if (!pane) return known && { id, removed: true };
  const changed = <T>(before: T | undefined, now: T): T | undefined =>
    before === now || JSON.stringify(before) === JSON.stringify(now) ? undefined : now;
  const info = changed(known?.info, pane.info);
  const cursor = changed(known?.cursor, pane.cursor);
  const lines = [...pane.lines.entries()].filter(([row, line]) => line !== (known?.lines[row] ?? ''));
  const scrolled = changed(known?.scrolled, pane.scrolled);
  const images = changed(known?.images ?? [], pane.images);
  const hasNews = info || cursor || images || lines.length > 0 || scrolled !== undefined;
  return hasNews ? { id, info, cursor, lines: Object.fromEntries(lines), images, scrolled } : undefined;
}

export function applyUpdate(known: Pane | undefined, update: Update): Pane | undefined {
  const info = update.info ?? known?.info;
  const cursor = update.cursor ?? known?.cursor;
  if (update.removed || !info || !cursor) return undefined;
  return {
    info,
    cursor,
    images: update.images ?? known?.images ?? [],
    scrolled: update.scrolled ?? known?.scrolled ?? 0,
    lines: Array.from({ length: info.rows }, (_, row) => update.lines?.[row] ?? known?.lines[row] ?? ''),
  };
}

const assertShortText = rule('a short string', (value) => typeof value === 'string' && value.length <= 200_000);

const assertCount = between(0, Number.MAX_SAFE_INTEGER);

const UPDATE_RULES: Rules<Update> = {
  id: assertShortText,
  removed: assertBoolean,
  scrolled: assertCount,
  lines: (lines, name) => Object.values(lines as object).forEach((line) => assertShortText(line, name)),
  cursor: assertCursor,
  images: listOf(assertStoredImage),
  info: shapedAs<PaneInfo>({
    command: assertShortText,
    test: assertShortText,
    file: assertShortText,
    message: assertShortText,
    origin: assertShortText,
    round: assertShortText,
    startedAt: assertCount,
    title: assertShortText,
    status: assertShortText,
    cols: assertCols,
    rows: assertRows,
    state: oneOf(...STATES),
    theme: (theme, name) => assertTheme(typeof theme === 'object' ? theme : 0, name),
    widths: oneOf(...ALL_WIDTHS),
  }),
};

/** Throws unless a message from another process is a well-formed update. */
export function checkUpdate(message: unknown): Update {
  const update = checkOptions(message as Update, UPDATE_RULES, 'An update');
  assertShortText(update.id, 'Its id');
  return update;
}

/** Throws unless a message from another process holds well-formed scrollback. */
export function checkScrollback({ scrollback, first }: Record<string, unknown>): Scrollback {
  listOf(assertShortText)(scrollback, 'The scrollback');
  assertCount(first, 'Its first row');
  return { first: first as number, lines: scrollback as string[] };
}
