// Finds the secrets to keep out of messages, traces, records and the dashboard.
import { Redactor, SHORTEST_SECRET } from '../../screen/masks/redact.js';
import type { Screen } from '../../screen/screen.js';
import {
  countQuestions,
  isAnswerToSecretPrompt,
  isAtPrompt,
  isAtSecretLabel,
  type PromptView,
} from './secret-prompts.js';
import { secretsInCommandLine } from './secret-values.js';

/** The parts of an input: an escape sequence, another control code, or text. */
const INPUT_PART = /\x1b(?:\[[\d;:<]*[@-~]|O?.)?|\p{Cc}|\P{Cc}+/gsu;
const PASTE_BRACKET = /^\x1b\[20[01]~$/;
const MOST_TYPED_AHEAD = 20;

/** A run of typed text, up to the next control key. */
interface Entry {
  text: string;
  readonly screenBefore: Screen;
  /** The calls that sent it. */
  readonly actions: Set<number>;
  /** Whether the screen changed while the text was typed. */
  hasHadAnswer: boolean;
  strokes: number;
  /** For text sent while no prompt was shown: how many prompts for a secret have come since and got no other answer. */
  questionsSince: number;
}

export interface KnownSecrets {
  readonly values: readonly string[];
  /** The numbers of the calls that sent them. */
  readonly actions: ReadonlySet<number>;
}

export class Secrets {
  readonly #view: PromptView;
  readonly #values: Set<string>;
  /** The calls that have sent a secret, by their numbers. */
  readonly #actions = new Set<number>();
  #entry: Entry | undefined;
  /** Text sent while no prompt was shown. It may answer a prompt that is not painted yet. */
  #typedAhead: Entry[] = [];
  #redactor: Redactor | undefined;

  constructor(values: readonly string[], view: PromptView) {
    this.#values = new Set(values);
    this.#view = view;
  }

  /** Hides the secrets that are known without a look at the screen. */
  get redactor(): Redactor {
    this.#redactor ??= new Redactor([...this.#values, ...this.#askedForLater.map(({ text }) => text)]);
    return this.#redactor;
  }

  /** The secrets and the calls that sent them, including text that is still being typed. */
  read(): KnownSecrets {
    const typing = this.#entry ? [this.#entry] : [];
    const passwords = [
      ...typing.flatMap((entry) => this.#secretsIn(entry)),
      ...this.#askedForLater.flatMap((entry) => this.#secretsInAnswer(entry)),
    ];
    const entries = [...typing.filter((entry) => this.#secretsIn(entry).length > 0), ...this.#askedForLater];
    return {
      values: [...new Set([...this.#values, ...passwords])],
      actions: new Set([...this.#actions, ...entries.flatMap(({ actions }) => [...actions])]),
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

  noteOutput(text: string): void {
    if (this.#typedAhead.length === 0) return;
    const count = countQuestions(text);
    // The echo of `reset password` is not a prompt.
    for (const entry of this.#typedAhead.filter((each) => count > countQuestions(each.text))) {
      entry.questionsSince += count;
      this.#redactor = undefined;
    }
  }

  get #askedForLater(): Entry[] {
    return this.#typedAhead.filter(({ text, questionsSince }) => questionsSince > 0 && text.length >= SHORTEST_SECRET);
  }

  #addText(text: string, action: number): void {
    const screen = this.#view.screen();
    this.#entry ??= this.#beginEntry(screen);
    this.#entry.text += text;
    this.#entry.strokes++;
    this.#entry.actions.add(action);
    this.#entry.hasHadAnswer ||= screen !== this.#entry.screenBefore;
  }

  #beginEntry(screen: Screen): Entry {
    const entry = {
      text: '',
      screenBefore: screen,
      actions: new Set<number>(),
      hasHadAnswer: false,
      strokes: 0,
      questionsSince: 0,
    };
    const isAtLabel = isAtSecretLabel(screen);
    if (isAtLabel) for (const earlier of this.#typedAhead) earlier.questionsSince--;
    const isPrompted = isAtLabel || isAtPrompt(screen);
    for (const earlier of isPrompted ? this.#askedForLater : []) this.#keep(earlier, this.#secretsInAnswer(earlier));
    if (isPrompted) this.#typedAhead = [];
    else this.#typedAhead = [...new Set([...this.#askedForLater, ...this.#typedAhead.slice(-MOST_TYPED_AHEAD), entry])];
    return entry;
  }

  #endEntry(): void {
    const entry = this.#entry;
    this.#entry = undefined;
    if (entry) this.#keep(entry, this.#secretsIn(entry));
  }

  #keep({ actions }: Entry, secrets: readonly string[]): void {
    if (secrets.length === 0) return;
    for (const action of actions) this.#actions.add(action);
    for (const secret of secrets) this.#values.add(secret);
    this.#redactor = undefined;
  }

  #knownSecretsIn({ text }: Entry): string[] {
    return [...this.#values].filter((value) => value.length >= SHORTEST_SECRET && text.includes(value));
  }

  #secretsInAnswer(entry: Entry): string[] {
    const known = this.#knownSecretsIn(entry);
    return known.length > 0 ? known : [entry.text];
  }

  #secretsIn(entry: Entry): string[] {
    if (isAnswerToSecretPrompt(entry, this.#view)) return this.#secretsInAnswer(entry);
    return [...this.#knownSecretsIn(entry), ...secretsInCommandLine(entry.text)];
  }
}

/** Hides the secrets of all these terminals. */
export function redactorOf(sessions: Iterable<{ readonly secrets: Secrets }>): Redactor {
  return new Redactor([...sessions].flatMap(({ secrets }) => secrets.read().values));
}

/** `submit(…)` for `submit("hunter2")`. */
export const withoutArguments = (label: string): string => label.replace(/\(.+\)$/s, '(…)');
