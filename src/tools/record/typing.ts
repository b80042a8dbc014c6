// Finds out what typed characters were: a password, a text, or hotkeys.
import { graphemes } from '../../emulator/input/key-names.js';
import type { KnownSecrets } from '../../session/state/secrets.js';
import { itemAt } from '../../support/collections.js';
import { actionOf, actionStep, type Entry, type InputStep, type Step } from './steps.js';

/** What a program may put into a text that it shows, by wrapping it within a box. */
const FILLING = /[\s\u2500-\u257f]/g;

const ANSWER_OR_KEY = /\r\n|[\r\n\t]|[^\r\n\t]+/g;

const passwordStep = (text: string): InputStep => ({ kind: 'password', text });
const keyStep = (key: string): InputStep => actionStep({ call: 'press', args: [key] });

/** One text may answer several prompts, as `bob\nhunter2\n` does. */
function answerSteps(text: string, secrets: readonly string[]): Step[] {
  return (text.match(ANSWER_OR_KEY) ?? []).map((piece) => {
    if (piece === '\t') return keyStep('Tab');
    if (/^[\r\n]/.test(piece)) return keyStep('Enter');
    const isSecret = secrets.some((secret) => secret.includes(piece) || piece.includes(secret));
    return isSecret ? passwordStep(piece) : actionStep({ call: 'type', args: [piece] });
  });
}

/** The parts of an input that has sent a secret. */
function secretSteps(step: Step | undefined, secrets: readonly string[]): (Step | undefined)[] {
  const action = actionOf(step);
  if (action?.call === 'type' && /[\r\n\t]/.test(action.args[0])) return answerSteps(action.args[0], secrets);
  if (step?.kind === 'submit') return [passwordStep(step.line), keyStep('Enter')];
  const isOneLine = action?.call === 'paste' && !action.args[0].includes('\n');
  if (action?.call === 'type' || isOneLine) return [passwordStep(action.args[0])];
  if (action?.call !== 'press') return [step];
  return action.args.map((key) => (graphemes(key).length === 1 ? passwordStep(key) : keyStep(key)));
}

/** The password after one more step, if that step goes on typing it. */
function continued(password: string, step: Step | undefined): string | undefined {
  if (step?.kind === 'password') return password + step.text;
  const action = actionOf(step);
  const isCorrection = action?.call === 'press' && action.args.every((key) => key === 'Backspace');
  return isCorrection ? password.slice(0, -action.args.length) : undefined;
}

/** Makes one step of all that was typed or deleted at one password prompt. */
export function withPasswords(entries: readonly Entry[], secrets: KnownSecrets): Entry[] {
  const parts = entries.flatMap((entry) => {
    if (!secrets.actions.has(entry.number ?? -1)) return [entry];
    const { sight, isSequel } = entry;
    return secretSteps(entry.step, secrets.values).map((step, index) => ({
      step,
      sight,
      isSequel: isSequel || index > 0,
    }));
  });
  const folded: Entry[] = [];
  for (const entry of parts) {
    const last = folded.at(-1);
    const password = last?.step?.kind === 'password' ? continued(last.step.text, entry.step) : undefined;
    if (last && password !== undefined) folded.splice(-1, 1, { ...last, step: passwordStep(password) });
    else folded.push(entry);
  }
  return folded.filter(({ step }) => step?.kind !== 'password' || step.text !== '');
}

function typedBy({ step }: Entry): string {
  const action = actionOf(step);
  return action?.call === 'type' ? action.args[0] : '';
}

/** How many keystrokes, up to and with that at `end`, the screen after them shows as a text. */
function echoedCount(entries: readonly Entry[], end: number): number {
  const shown = entries[end + 1]?.sight.screen.text().replace(FILLING, '') ?? '';
  let text = '';
  let count = 0;
  while (entries[end - count]?.isKeystroke) {
    text = typedBy(itemAt(entries, end - count)).replace(FILLING, '') + text;
    if (!shown.includes(text)) break;
    count++;
  }
  return count;
}

function asHotkey(entry: Entry): Entry {
  const character = typedBy(entry);
  return { ...entry, step: keyStep(character === ' ' ? 'Space' : character), isSequel: false };
}

/**
 * Keystrokes that the program shows one after another are a text, and any other is a hotkey. This reads from the end,
 * since the screen that a hotkey opens may well show that letter, but not that letter with all the text after it.
 */
export function withHotkeys(entries: readonly Entry[]): Entry[] {
  const result = [...entries];
  for (let end = entries.length - 1; end >= 0; end--) {
    const entry = itemAt(entries, end);
    if (!entry.isKeystroke) continue;
    const count = echoedCount(entries, end);
    if (count < 2) {
      result[end] = asHotkey(entry);
      continue;
    }
    end -= count - 1;
    if (entries[end - 1]?.isKeystroke) result[end] = { ...itemAt(entries, end), isSequel: false };
  }
  return result;
}
