import './wiring.js';
import { assertVersionAtLeast } from './support/peer-version.js';

assertVersionAtLeast('ink', '5.0.0', 'ttysnap/ink');
assertVersionAtLeast('react', '18.0.0', 'ttysnap/ink');

export {
  type HookOptions,
  type HookTerminal,
  type InkOptions,
  InkTerminal,
  render,
  renderHook,
} from './addons/ink/render.js';
