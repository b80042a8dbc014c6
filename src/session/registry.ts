import { shared } from '../support/shared.js';
import type { Session } from './session.js';

const registry = shared('registry', () => ({
  /** Each open session, with its Terminal. */
  open: new Map<Session, object>(),
  listeners: new Map<unknown, (session: Session) => void>(),
  lastId: 0,
}));

/** Calls `listener` for each new session, before its first output. A later listener with the same key replaces it. */
export function onSpawn(key: unknown, listener: (session: Session) => void): () => void {
  registry.listeners.set(key, listener);
  return () => void registry.listeners.delete(key);
}

export function nextId(): string {
  registry.lastId++;
  return `t${registry.lastId}`;
}

export function register(session: Session, terminal: object): void {
  registry.open.set(session, terminal);
  session.subscribe(({ type }) => {
    if (type === 'close') registry.open.delete(session);
  });
  for (const listener of registry.listeners.values()) listener(session);
}

export const openSessions = (): Session[] => [...registry.open.keys()];

export const openTerminals = (): object[] => [...registry.open.values()];
