import type { ButtonOptions, Position } from '../emulator/input/mouse.js';
import { type Grid, type Span, spansWhere } from '../screen/cells/grid.js';
import { lookOf } from '../screen/cells/look.js';
import { crop, type Region, REGION_RULES, resolveRegion } from '../screen/cells/region.js';
import { checkStyleQuery, hasStyle, type Style, type StyleQuery } from '../screen/cells/style.js';
import { describeSpan } from '../screen/diff/change.js';
import { drawPicture } from '../screen/render/picture.js';
import { type Marker, toNeedle } from '../screen/search/marker.js';
import { type Hit, type Match, search, toMatch } from '../screen/search/search.js';
import { MARKER_RULES, type MarkerOptions, orWrapped, wrappedNeedle } from '../screen/search/wrapped-text.js';
import type { SessionReader } from '../session/session.js';
import { WAIT_RULES, type WaitOptions } from '../session/state/options.js';
import type { Subject } from '../session/subjects/subject.js';
import { sessionError } from '../session/waiting/describe-session.js';
import { waitOrThrow } from '../session/waiting/screen-waits.js';
import { itemAt } from '../support/collections.js';
import { atCallSite, type TtysnapError } from '../support/errors.js';
import { brand } from '../support/shared.js';
import { paragraphs, quote } from '../support/text.js';
import { assertInteger, checkOptions, invalid, show } from '../support/validate.js';
import { BUTTON_RULES, type Mouse } from './mouse.js';

/** @internal What a locator looks for. */
export interface Query {
  readonly label: string;
  /** With `isForAbsence`, also finds text that the program has wrapped. */
  readonly find: (grid: Grid, isForAbsence?: boolean) => Hit[];
  /** The text to find, for hints when there is no match. */
  readonly marker?: Marker;
}

/** Narrows a search for text. */
export interface TextOptions extends MarkerOptions {
  /** Keep only matches in which every cell has this style. */
  readonly style?: StyleQuery;
}

/** @internal */
export const CHOOSE_ONE = 'Choose one with first(), last(), nth() or within().';

/** @internal `{ fg: "red", bold: true }`. */
export function describeQuery(query: object): string {
  return `{ ${Object.entries(query)
    .map(([key, value]) => `${key}: ${show(value)}`)
    .join(', ')} }`;
}

/**
 * @internal The styles of a match's cells. Blanks are left out, unless there is nothing else, since most styles do not
 * show on them.
 */
export function stylesOf(grid: Grid, hit: Hit): Style[] {
  const cells = hit.spans.flatMap(({ row, col, width }) => {
    const { chars, styles } = itemAt(grid.rows, row);
    return styles.slice(col, col + width).map((style, index) => ({ style, isBlank: chars[col + index] === ' ' }));
  });
  const inked = cells.filter((cell) => !cell.isBlank);
  return (inked.length > 0 ? inked : cells).map((cell) => cell.style);
}

/** @internal */
export function textQuery(marker: Marker, options: TextOptions | undefined): Query {
  const { style: given, wrapped } = checkOptions(options, { style: () => {}, ...MARKER_RULES }, 'getByText');
  const needle = wrapped ? wrappedNeedle(marker) : toNeedle(marker);
  const needleForAbsence = wrapped === undefined ? orWrapped(needle) : needle;
  const style = given === undefined ? undefined : checkStyleQuery(given, 'getByText: style');
  return {
    label: `getByText(${show(marker)}${style ? `, { style: ${describeQuery(style)} }` : ''})`,
    find: (grid, isForAbsence) =>
      search(grid.rows, isForAbsence ? needleForAbsence : needle).filter(
        (hit) => !style || stylesOf(grid, hit).every((cell) => hasStyle(cell, style)),
      ),
    marker,
  };
}

/** @internal The query for a check that expects no match. */
export const forAbsence = (query: Query): Query => ({ ...query, find: (grid) => query.find(grid, true) });

/** @internal */
export function styleQuery(query: StyleQuery): Query {
  const style = checkStyleQuery(query, 'getByStyle');
  const find = (grid: Grid): Hit[] =>
    grid.rows.map(lookOf).flatMap(({ chars, styles }, row) =>
      spansWhere(row, chars.length, (col) => hasStyle(itemAt(styles, col), style)).map((span) => ({
        text: chars.slice(span.col, span.col + span.width).join(''),
        spans: [span],
      })),
    );
  return { label: `getByStyle(${describeQuery(style)})`, find };
}

/** @internal One line per match. `total` also counts the matches that are not in `hits`. */
export function listHits(hits: readonly Hit[], total: number = hits.length): string[] {
  const lines = hits.slice(0, 10).map((hit) => `  ${describeSpan(hit.spans[0])} ${quote(hit.text)}`);
  return total > lines.length ? [...lines, `  and ${total - lines.length} more`] : lines;
}

/** @internal */
export function misusedLocator(): TtysnapError {
  return invalid(
    "The runner's own matchers do not look at the screen through a locator. Use await expect(locator).toBeOnScreen().",
  );
}

/** A way to find something on a terminal's screen. It searches again each time it is used. */
export class Locator {
  readonly #subject: Subject;
  readonly #mouse: Mouse;
  readonly #query: Query;

  /** @internal */
  constructor(subject: Subject, mouse: Mouse, query: Query) {
    this.#subject = subject;
    this.#mouse = mouse;
    this.#query = query;
  }

  static {
    brand(this, 'locator');
  }

  /** @internal Every runner's equality check reads this first, however deeply the locator is nested in a value. */
  get asymmetricMatch(): never {
    throw misusedLocator();
  }

  /** @internal */
  get subject(): Subject {
    return this.#subject;
  }

  /** @internal */
  get query(): Query {
    return this.#query;
  }

  /**
   * The first match, in reading order.
   * @example await term.getByText('OK').first().click();
   */
  first(): Locator {
    return this.#pick('first()', 0);
  }

  /**
   * The last match.
   * @example await term.getByText('OK').last().click();
   */
  last(): Locator {
    return this.#pick('last()', -1);
  }

  /**
   * One match, counted from zero. A negative index counts from the end.
   * @example await term.getByText('OK').nth(1).click();
   */
  nth(index: number): Locator {
    assertInteger(index, 'The index');
    return this.#pick(`nth(${index})`, index);
  }

  /**
   * The same search, in a part of the screen only.
   * @example await term.getByText('Quit').within({ row: -1 }).click();
   */
  within(region: Region): Locator {
    return this.#derive(
      `within(${describeQuery(checkOptions(region, REGION_RULES, 'within'))})`,
      (grid, isForAbsence) => {
        const area = resolveRegion(grid, region);
        const toScreen = ({ row, col, width }: Span): Span => ({ row: row + area.row, col: col + area.col, width });
        return this.#query.find(crop(grid, area), isForAbsence).map(({ text, spans: [first, ...rest] }) => ({
          text,
          spans: [toScreen(first), ...rest.map(toScreen)],
        }));
      },
    );
  }

  /**
   * The matches on the screen as it is now.
   * @example const rows = term.getByText('TODO').matches().map(({ row }) => row);
   */
  matches(): Match[] {
    return this.#query.find(this.#subject.read().grid).map(toMatch);
  }

  /**
   * Waits for one match on a settled screen, and clicks its middle. Several matches are an error.
   * @example await term.getByText('File').click({ button: 'right' });
   */
  click(options?: ButtonOptions & WaitOptions): Promise<void> {
    return atCallSite(() => this.#act('click', options));
  }

  /**
   * As `click`, twice.
   * @example await term.getByText('notes.txt').dblclick();
   */
  dblclick(options?: ButtonOptions & WaitOptions): Promise<void> {
    return atCallSite(() => this.#act('dblclick', options));
  }

  /**
   * As `click`, but only moves the mouse there.
   * @example await term.getByText('Help').hover();
   */
  hover(options?: WaitOptions): Promise<void> {
    return atCallSite(() => this.#act('move', checkOptions(options, WAIT_RULES, 'hover')));
  }

  /**
   * The calls that made this locator.
   * @example console.log(term.getByText('OK').toString());
   */
  toString(): string {
    return this.#query.label;
  }

  #derive(call: string, find: Query['find']): Locator {
    return new Locator(this.#subject, this.#mouse, { ...this.#query, label: `${this.#query.label}.${call}`, find });
  }

  #pick(call: string, index: number): Locator {
    return this.#derive(call, (grid, isForAbsence) => [this.#query.find(grid, isForAbsence).at(index) ?? []].flat());
  }

  async #act(action: 'click' | 'dblclick' | 'move', options: (ButtonOptions & WaitOptions) | undefined): Promise<void> {
    const { timeout, settle, ...button } = checkOptions(options, { ...BUTTON_RULES, ...WAIT_RULES }, action);
    const { session } = this.#subject;
    const { label, find, marker } = this.#query;
    const test = ({ grid }: { grid: Grid }): boolean => find(grid).length > 0;
    const { grid } = await waitOrThrow(session, { timeout, settle, goal: 'target', test }, label, marker);
    await this.#mouse[action]({ ...middleOf(grid, onlyHit(session, label, grid, find(grid))), ...button });
  }
}

/** The one match, or else an error that lists them all. */
function onlyHit(session: SessionReader, label: string, grid: Grid, hits: readonly Hit[]): Hit {
  if (hits.length === 1) return itemAt(hits, 0);
  const advice = [`${label} has ${hits.length} matches:`, ...listHits(hits), CHOOSE_ONE];
  throw sessionError(
    session,
    'AMBIGUOUS_LOCATOR',
    paragraphs(advice, drawPicture(grid, { marks: hits.flatMap((hit) => hit.spans) })),
  );
}

function middleOf(grid: Grid, hit: Hit): Position {
  const { row, col, width } = hit.spans[0];
  const middle = col + Math.floor((width - 1) / 2);
  return { row, col: grid.rows[row]?.chars[middle] === '' ? middle - 1 : middle };
}
