// Uses the screen and the TTY settings to decide whether typed text answers a prompt for a secret.
import type { LineSettings } from '../../process/pty/line-settings.js';
import { SHORTEST_SECRET } from '../../screen/masks/redact.js';
import type { Screen } from '../../screen/screen.js';
import { unwrappedLines } from '../../screen/search/search.js';

const PASSWORD = /pass(?:word|phrase|code)/i;
const OTHER_SECRET =
  /secret|token|credential|\b(?:pin|otp)\b|(?:api|access|private|encryption|licen[cs]e)[ _-]?key|input is (?:masked|hidden)/i;
const ANY_SECRET = new RegExp(`${PASSWORD.source}|${OTHER_SECRET.source}`, 'gi');
/** "Name of the token:" asks for no secret. */
const ABOUT_A_SECRET = /\b(?:name|label|description|path|file|type|url|scopes?|how many|max\w*|expir\w*)\b/i;
/** A sign that asks, or the edge of a box to type into. */
const END_OF_A_PROMPT = /[:?>$#%›»❯\])] *$|[│┃║] ?$/;
/** The end of a question, a gap, a new line, or an escape sequence that does more than set a style. */
const BETWEEN_LABELS = /[:?\r\n]| {2}|\x1b(?!\[[\d;]*m)/;
const END_OF_A_TEXT = new RegExp(`\\S{${SHORTEST_SECRET}}\\s*$`);
/** What a prompt shows in place of each character. */
const STARS = /[*•●▪]/g;

/** What we need from a terminal to tell a password from other text. */
export interface PromptView {
  screen(): Screen;
  readSettings(): LineSettings | undefined;
  /** Whether a key may arrive before the timer that paints the previous key, as in a mount or on a virtual clock. */
  overtakesTimers(): boolean;
}

export interface Typed {
  readonly text: string;
  readonly screenBefore: Screen;
  /** Whether the screen changed while the text was typed. */
  readonly hasHadAnswer: boolean;
  /** In how many pieces it was sent. */
  readonly strokes: number;
}

const countSecretWords = (text: string): number => text.match(ANY_SECRET)?.length ?? 0;

const asksForSecret = (label: string): boolean => countSecretWords(label) > 0 && !ABOUT_A_SECRET.test(label);

const isSecretLabel = (label: string): boolean => PASSWORD.test(label) || asksForSecret(label);

/** How many possible prompts for a secret a piece of output contains. */
export function countQuestions(output: string): number {
  if (countSecretWords(output) === 0) return 0;
  const labels = output.split(BETWEEN_LABELS).filter(isSecretLabel);
  return countSecretWords(labels.join('\n'));
}

function textBeforeCursor(screen: Screen): string {
  const { row, col, visible } = screen.cursor;
  return visible ? screen.row(row).slice(0, col) : '';
}

/** Whether the cursor stands after words such as "Password:" or "API token:". */
export const isAtSecretLabel = (screen: Screen): boolean => isSecretLabel(textBeforeCursor(screen));

/** Whether the program is visibly waiting for an answer. Text sent at any other time may be for a later prompt. */
export const isAtPrompt = (screen: Screen): boolean => END_OF_A_PROMPT.test(textBeforeCursor(screen));

/** The words before the echo of a text, or above it, for a prompt that hides the cursor. */
function labelOfEcho({ text, screenBefore }: Typed, screen: Screen): string {
  const start = text.trim().slice(0, SHORTEST_SECRET);
  const lines = screen.lines();
  const linesBefore = new Set(screenBefore.lines());
  const row = lines.findIndex((line) => line.includes(start) && !linesBefore.has(line));
  const [beside = ''] = lines[row]?.split(start) ?? [];
  return screenBefore.cursor.visible || /\p{L}/u.test(beside) ? beside : (lines[row - 1] ?? '');
}

const starsOn = (screen: Screen): number => screen.text().match(STARS)?.length ?? 0;
const countOn = ({ grid }: Screen, text: string): number =>
  unwrappedLines(grid.rows).join('\n').split(text.trim()).length;

export function isAnswerToSecretPrompt(typed: Typed, view: PromptView): boolean {
  const { text, screenBefore, hasHadAnswer, strokes } = typed;
  if (text === '') return false;
  if (isAtSecretLabel(screenBefore)) return true;
  const screen = view.screen();
  if (text.trim() !== '' && asksForSecret(labelOfEcho(typed, screen))) return true;
  const isShownBack = (part: string): boolean => countOn(screen, part) > countOn(screenBefore, part);
  if (isShownBack(text)) return false;
  const newStars = starsOn(screen) - starsOn(screenBefore);
  // A text may start with an editor's hotkeys. But a prompt with stars may show the end of a secret.
  const end = text.match(END_OF_A_TEXT)?.[0];
  if (end && newStars <= 0 && isShownBack(end)) return false;
  // The star for the last key may still be on its way.
  const isStarred = newStars >= Math.max(text.length, SHORTEST_SECRET) - 1;
  const looksSecret = isStarred || countSecretWords(screenBefore.text()) > 0;
  const settings = view.readSettings();
  if (!settings || 'problem' in settings) return looksSecret || (!hasHadAnswer && text.length >= SHORTEST_SECRET);
  if (!settings.words.has('-icanon')) return settings.words.has('-echo');
  // In raw mode, echo is always off, so only the screen can tell.
  const isInvisible =
    !hasHadAnswer && strokes >= SHORTEST_SECRET && isAtPrompt(screenBefore) && !view.overtakesTimers();
  return looksSecret || isInvisible;
}
