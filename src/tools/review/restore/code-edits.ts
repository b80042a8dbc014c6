// Builds the edit to a `.snap` file or a test that undoes the change of one golden, and touches nothing else.
import { type FoundGolden, isSnapFile } from '../../../goldens/storage/find.js';
import { parseInlineCalls } from '../../../goldens/storage/inline-calls.js';
import { escapeForTemplate } from '../../../goldens/storage/inline-source.js';
import { snapEntriesOf, type SnapEntry } from '../../../goldens/storage/snap-entries.js';
import { normalizeGolden } from '../../../screen/golden/parse.js';
import { itemAt } from '../../../support/collections.js';
import type { TextEdit } from '../../../support/text-edits.js';

/** Thrown when a change cannot be undone by editing its file alone. The message says why. */
export class Refusal extends Error {}

/** The text between an entry's key and its value. */
const OPENING = '`] = `';

const PART_OF_A_VALUE = 'it is part of a larger snapshot';

/** The entry that holds this golden and nothing else. */
function entryOf(entries: readonly SnapEntry[], name: string, golden: string): SnapEntry {
  const entry = entries.find(({ key }) => key === name);
  if (!entry || normalizeGolden(entry.value) !== golden) throw new Refusal(PART_OF_A_VALUE);
  return entry;
}

export class CodeFile {
  readonly #path: string;
  readonly #text: string;
  readonly #lineBreak: string;
  readonly #lineStarts: readonly number[];
  readonly #entries: readonly SnapEntry[];

  constructor(path: string, text: string) {
    this.#path = path;
    this.#text = text;
    this.#lineBreak = /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
    this.#lineStarts = [0, ...Array.from(text.matchAll(/\r\n|\r|\n/g), (match) => match.index + match[0].length)];
    this.#entries = isSnapFile(path) ? snapEntriesOf(text) : [];
  }

  /** Replaces one golden with another, at the same indentation. */
  replacing(found: FoundGolden, golden: string): TextEdit {
    const entry = this.#entries.find(({ key, value }) => key === found.name && normalizeGolden(value) === found.text);
    if (entry) return this.#replacingValue(entry, golden);
    const lines = escapeForTemplate(found.text).split('\n');
    const header = itemAt(lines, 0);
    const start = this.#offsetOf(header, found.line);
    const lastLineNumber = found.line + lines.length - 1;
    const end = this.#offsetOf(itemAt(lines, -1), lastLineNumber) + itemAt(lines, -1).length;
    const indent = /^[ \t]*/.exec(this.#line(lastLineNumber))?.[0] ?? '';
    return { start, end, text: escapeForTemplate(golden).replaceAll('\n', this.#lineBreak + indent) };
  }

  removing(found: FoundGolden): TextEdit {
    return isSnapFile(this.#path) ? this.#removingEntry(found) : this.#removingArgument(found);
  }

  /** Puts back the entry that a golden had in `oldText`, where the runner would sort it. */
  inserting(name: string, golden: string, oldText: string): TextEdit {
    if (!isSnapFile(this.#path)) throw new Refusal('the call that held it is gone from the test');
    if (this.#entries.some(({ key }) => key === name)) throw new Refusal('another snapshot has taken its name');
    const old = entryOf(snapEntriesOf(oldText), name, golden);
    const entry = oldText
      .slice(old.start, old.end)
      .trimEnd()
      .replace(/\r\n|\r|\n/g, this.#lineBreak);
    const last = this.#entries.findLast(({ key }) => key.localeCompare(name, 'en', { numeric: true }) < 0);
    const start = last?.end ?? this.#gapBefore(this.#entries[0]?.start ?? this.#text.length);
    return { start, end: start, text: this.#lineBreak + entry + this.#lineBreak };
  }

  /** Whether the edited text has no more syntax errors than the original. Throws if a text cannot be parsed at all. */
  parsesAsWellAs(edited: string): boolean {
    if (isSnapFile(this.#path)) return true;
    return parseInlineCalls(edited, this.#path).faultCount <= parseInlineCalls(this.#text, this.#path).faultCount;
  }

  /** A runner puts line breaks around a value of several lines, and none around a single line. */
  #replacingValue({ start, end }: SnapEntry, golden: string): TextEdit {
    const value = golden.includes('\n') ? `\n${golden}\n` : golden;
    return {
      start: this.#text.indexOf(OPENING, start) + OPENING.length,
      end: this.#text.lastIndexOf('`', end - 1),
      text: escapeForTemplate(value).replaceAll('\n', this.#lineBreak),
    };
  }

  #removingEntry({ name, text }: FoundGolden): TextEdit {
    const { start, end } = entryOf(this.#entries, name, text);
    return { start: this.#gapBefore(start), end, text: '' };
  }

  #removingArgument(found: FoundGolden): TextEdit {
    const offset = this.#offsetOf(itemAt(found.text.split('\n'), 0), found.line);
    const { calls } = parseInlineCalls(this.#text, this.#path);
    const call = calls.find(({ literal }) => literal && literal.start < offset && offset < literal.end);
    if (!call?.literal) throw new Refusal(PART_OF_A_VALUE);
    const { literal } = call;
    const before = this.#text.slice(0, literal.start).trimEnd();
    const lastLine = before.slice(before.lastIndexOf('\n') + 1);
    const followsOptions = call.argumentCount !== 1 && before.endsWith(',') && !lastLine.includes('//');
    if (followsOptions) return { start: before.length - 1, end: literal.end, text: '' };
    const trailingComma = /^\s*,/.exec(this.#text.slice(literal.end))?.[0] ?? '';
    return { start: literal.start, end: literal.end + trailingComma.length, text: '' };
  }

  /** The start of the blank line before an entry, or of the entry if it has none. */
  #gapBefore(start: number): number {
    const hasGap = this.#text.endsWith(this.#lineBreak.repeat(2), start);
    return hasGap ? start - this.#lineBreak.length : start;
  }

  /** Lines count from 1. */
  #line(lineNumber: number): string {
    return this.#text.slice(this.#lineStarts[lineNumber - 1], this.#lineStarts[lineNumber]);
  }

  #offsetOf(part: string, lineNumber: number): number {
    const col = this.#line(lineNumber).indexOf(part);
    if (col < 0) throw new Refusal('it is not written as a runner writes it');
    return itemAt(this.#lineStarts, lineNumber - 1) + col;
  }
}
