// The setup file that makes colour libraries and CI checks see a terminal.
import { setTerminalEnvironment } from './addons/mount/terminal-environment.js';

setTerminalEnvironment();
