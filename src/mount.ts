// The setup file that makes colour libraries and CI checks see a terminal, in the test files that use ttysnap.
import { setTerminalEnvironment } from './program/streams/terminal-environment.js';

setTerminalEnvironment();
