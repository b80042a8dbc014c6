// The setup file that makes colour libraries and CI checks see a terminal.
import { setTerminalEnvironment } from './program/streams/terminal-environment.js';

setTerminalEnvironment();
