import './wiring.js';

export {
  Emulator,
  renderScreen,
  type EmulatorOptions,
  type FeedOptions,
  type ScreenOptions,
} from './emulator/emulator.js';
export type { Paint } from './emulator/paint-meter.js';
export { parseGhosttyTheme, type Theme, type ThemeOption } from './screen/render/theme.js';
export type { Cursor, CursorShape } from './screen/cells/grid.js';
export type { ImageProtocol, ScreenImage } from './screen/cells/images.js';
export type { Marker } from './screen/search/marker.js';
export type { Mask, ReplaceMask } from './screen/masks/mask.js';
export type { Region } from './screen/cells/region.js';
export type { Match } from './screen/search/search.js';
export type { CellStyle, Color, ColorName, StyleQuery, UnderlineStyle } from './screen/cells/style.js';
export type { MarkerOptions } from './screen/search/wrapped-text.js';
export type { FileMap } from './process/surroundings/fixture-files.js';
export type { Environment, Places } from './process/surroundings/variables.js';
export type { CommandCall, CommandHandler, CommandResult } from './process/commands.js';
export { anyLines } from './screen/search/any-lines.js';
export type { PipedTranscript, Transcript } from './terminal/transcript.js';
export type { Widths } from './screen/cells/width.js';
export type { Key, Modifier, NamedKey } from './emulator/input/key-names.js';
export type { ButtonOptions, MouseButton, MouseOptions, Position, WheelOptions } from './emulator/input/mouse.js';
export type { ExitStatus } from './support/exit-status.js';
export type { ModeName, Modes } from './screen/modes.js';
export type { ColorSupport, TerminalType } from './screen/terminal-profile.js';
export { parseScreen, type Cell, type RenderOptions, type Screen } from './screen/screen.js';
export { TtysnapError, type ErrorCode } from './support/errors.js';
export type { Locator, TextOptions } from './terminal/locator.js';
export type { Mouse } from './terminal/mouse.js';
export type { ExpectedExit } from './session/state/ending.js';
export {
  configure,
  type Condition,
  type MarkerWaitOptions,
  type TerminalOptions,
  type WaitOptions,
} from './session/state/options.js';
export { closeAllTerminals, getTerminal, listTerminals } from './terminal/registry.js';
export type { ShellName } from './terminal/shell-setup.js';
export { spawnShell, type RunOptions, type RunResult, type Shell } from './terminal/shell.js';
export { mountTerminal, type MountedTerminal, type MountOptions } from './addons/mount/mount.js';
export type { TerminalIo } from './addons/mount/stream-backend.js';
export { masks, type Masks } from './terminal/ready-made-masks.js';
export { spawnNode, type NodeOptions, type NodeTerminal } from './addons/node/spawn-node.js';
export type { TimeOptions, VirtualOptions } from './session/state/options.js';
export type { VirtualClock } from './terminal/virtual-clock.js';
export { runCommand, spawnTerminal } from './terminal/spawn.js';
export type { Terminal } from './terminal/terminal.js';
