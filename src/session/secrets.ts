// The sixth rule of the verdict: which text is a secret, and so stays out of messages, traces, records and the dashboard.
import type { LineSettings } from '../program/pty/line-settings.js';
import { Redactor, SHORTEST_SECRET } from '../screen/grid/redact.js';
import { unwrappedLines } from '../screen/grid/search.js';
import type { Screen } from '../screen/screen.js';

const SECRET_NAME = /(?:TOKEN|KEY|SECRET|PASSWORD|PASSWD|PASSPHRASE)S?(?![a-z])/i;
/** A variable with such a name may also be a switch, such as `true` or `false`. */
const SHORTEST_SECRET_VARIABLE = 6;

const PASSWORD = /pass(?:word|phrase|code)/i;
const OTHER_SECRET = /secret|token|credential|\b(?:pin|otp)\b|(?:api|access|private|encryption|licen[cs]e)[ _-]?key/i;
/** What a prompt shows in place of each character. */
const STARS = /[*•●▪]/g;

/** The parts of an input: an escape sequence, another control code, or text. */
const INPUT_PART = /\x1b(?:\[[\d;:<]*[@-~]|O?.)?|\p{Cc}|\P{Cc}+/gsu;
const PASTE_BRACKET = /^\x1b\[20[01]~$/;

/** The values of the variables whose names say that they are secrets. */
export function secretsIn(env: Readonly<Record<string, string | undefined>>): string[] {
  const values = Object.entries(env).flatMap(([name, value]) => (SECRET_NAME.test(name) ? (value ?? []) : []));
  return values.filter((value) => value.length >= SHORTEST_SECRET_VARIABLE);
}

/** What is asked of a terminal to tell a password from other text. */
export interface PromptView {
  screen(): Screen;
  readSettings(): LineSettings | undefined;
}

/** Text that has been typed, with no other key after it yet. */
interface Entry {
  text: string;
  readonly screenBefore: Screen;
  /** The calls that sent it. */
  readonly actions: Set<number>;
  /** Whether the screen has changed between its keys. */
  hasHadAnswer: boolean;
}

const mentionsSecret = (screen: Screen): boolean => PASSWORD.test(screen.text()) || OTHER_SECRET.test(screen.text());

/** Whether the cursor stands after words such as "Password:". */
function isAfterPasswordLabel(screen: Screen): boolean {
  const { row, col, visible } = screen.cursor;
  return visible && PASSWORD.test(screen.row(row).slice(0, col));
}

const starsOn = (screen: Screen): number => screen.text().match(STARS)?.length ?? 0;

const countOn = ({ grid }: Screen, text: string): number =>
  unwrappedLines(grid.rows).join('\n').split(text.trim()).length;

export class Secrets {
  readonly #view: PromptView;
  readonly #values: Set<string>;
  /** The calls that have sent a secret, by their numbers. */
  readonly #actions = new Set<number>();
  #entry: Entry | undefined;
  #redactor: Redactor | undefined;

  constructor(values: readonly string[], view: PromptView) {
    this.#values = new Set(values);
    this.#view = view;
  }

  /** Hides the secrets that are known for good. What is still being typed as one is on no screen. */
  get redactor(): Redactor {
    this.#redactor ??= new Redactor(this.#values);
    return this.#redactor;
  }

  /** The secrets and the calls that sent them, with what is still being typed. */
  read(): { readonly values: readonly string[]; readonly actions: ReadonlySet<number> } {
    const entry = this.#entry && this.#isSecret(this.#entry) ? this.#entry : undefined;
    const isPassword = entry !== undefined && !this.#holdsKnownSecret(entry);
    return {
      values: isPassword ? [...this.#values, entry.text] : [...this.#values],
      actions: new Set([...this.#actions, ...(entry?.actions ?? [])]),
    };
  }

  /** Call it before the input is written, while the program still waits at its prompt. */
  noteInput(input: string, action: number): void {
    for (const [part] of input.matchAll(INPUT_PART)) {
      if (PASTE_BRACKET.test(part)) continue;
      if (part === '\x7f' && this.#entry) this.#entry.text = this.#entry.text.slice(0, -1);
      else if (/^\p{Cc}/u.test(part)) this.#endEntry();
      else this.#addText(part, action);
    }
  }

  #addText(text: string, action: number): void {
    const screen = this.#view.screen();
    this.#entry ??= { text: '', screenBefore: screen, actions: new Set(), hasHadAnswer: false };
    this.#entry.text += text;
    this.#entry.actions.add(action);
    this.#entry.hasHadAnswer ||= screen !== this.#entry.screenBefore;
  }

  #endEntry(): void {
    const entry = this.#entry;
    this.#entry = undefined;
    if (!entry || !this.#isSecret(entry)) return;
    for (const action of entry.actions) this.#actions.add(action);
    if (this.#holdsKnownSecret(entry)) return;
    this.#values.add(entry.text);
    this.#redactor = undefined;
  }

  #holdsKnownSecret({ text }: Entry): boolean {
    return [...this.#values].some((value) => value.length >= SHORTEST_SECRET && text.includes(value));
  }

  #isSecret(entry: Entry): boolean {
    return this.#holdsKnownSecret(entry) || this.#isAtPasswordPrompt(entry);
  }

  #isAtPasswordPrompt({ text, screenBefore, hasHadAnswer }: Entry): boolean {
    const screen = this.#view.screen();
    if (text === '') return false;
    if (isAfterPasswordLabel(screenBefore)) return true;
    const isShownBack = countOn(screen, text) > countOn(screenBefore, text);
    if (isShownBack) return false;
    // The star for the last key may still be on its way.
    const isStarred = starsOn(screen) - starsOn(screenBefore) >= Math.max(text.length, SHORTEST_SECRET) - 1;
    const looksSecret = isStarred || mentionsSecret(screenBefore);
    const settings = this.#view.readSettings();
    if (!settings || 'problem' in settings) return looksSecret || (!hasHadAnswer && text.length >= SHORTEST_SECRET);
    // In raw mode, echo is always off, so only the screen can tell.
    return settings.words.has('-icanon') ? looksSecret : settings.words.has('-echo');
  }
}

/** Hides the secrets of all these terminals. */
export function redactorOf(sessions: Iterable<{ readonly secrets: Secrets }>): Redactor {
  return new Redactor([...sessions].flatMap(({ secrets }) => secrets.read().values));
}

/** `submit(…)` for `submit("hunter2")`. */
export const withoutArguments = (label: string): string => label.replace(/\(.+\)$/s, '(…)');
