import { shared } from '../../support/shared.js';
import type { LoadedScript } from './messages.js';

/** A runner that wants to know what Node programs load, for its watch mode or its coverage report. */
export interface ScriptObserver {
  readonly wantsCoverage: boolean;
  /** Called as a program's terminal closes. */
  observe(scripts: readonly LoadedScript[]): void;
}

const state = shared<{ observer?: ScriptObserver | undefined }>('script observer', () => ({}));

export const currentScriptObserver = (): ScriptObserver | undefined => state.observer;

export function observeScripts(observer: ScriptObserver | undefined): void {
  state.observer = observer;
}
