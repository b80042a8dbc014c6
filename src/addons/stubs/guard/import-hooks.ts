// The hooks for `module.register`, which runs them in a thread of its own.
import type { ResolveHook } from 'node:module';
import type { StandInSettings } from '../../node/messages.js';
import { StandIns } from './stand-ins.js';

let standIns: StandIns;

export function initialize(settings: StandInSettings): void {
  standIns = new StandIns(settings);
}

export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  const { parentURL } = context;
  const found = await nextResolve(standIns.urlForName(specifier, parentURL) ?? specifier, context);
  const url = standIns.urlForFile(found, parentURL);
  return url ? nextResolve(url, context) : found;
};
