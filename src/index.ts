import './listeners.js';

export {
  Emulator,
  renderScreen,
  type EmulatorOptions,
  type FeedOptions,
  type ScreenOptions,
} from './emulator/emulator.js';
export type { Paint } from './emulator/paint-meter.js';
export { parseGhosttyTheme, type Theme, type ThemeOption } from './screen/render/theme.js';
export type { Cursor, CursorShape } from './screen/grid/grid.js';
export type { ImageProtocol, ScreenImage } from './screen/grid/images.js';
export type { Marker } from './screen/grid/marker.js';
export type { Mask, ReplaceMask } from './screen/grid/mask.js';
export type { Region } from './screen/grid/region.js';
export type { Match } from './screen/grid/search.js';
export type { CellStyle, Color, ColorName, StyleQuery, UnderlineStyle } from './screen/grid/style.js';
export type { MarkerOptions } from './screen/grid/wrapped-text.js';
export type { FileMap } from './program/processes/fixture-files.js';
export type { Environment, Places } from './program/processes/variables.js';
export type { CommandCall, CommandHandler, CommandResult } from './program/stubs/handlers.js';
export { anyLines } from './screen/grid/any-lines.js';
export type { PipedTranscript, Transcript } from './terminal/transcript.js';
export type { Widths } from './screen/grid/width.js';
export type { Key, Modifier, NamedKey } from './screen/input/key-names.js';
export type { ButtonOptions, MouseButton, MouseOptions, Position, WheelOptions } from './screen/input/mouse.js';
export type { ExitStatus } from './program/exit-status.js';
export type { ModeName, Modes } from './screen/modes.js';
export type { ColorSupport, TerminalType } from './screen/terminal-profile.js';
export { parseScreen, type Cell, type RenderOptions, type Screen } from './screen/screen.js';
export { TtysnapError, type ErrorCode } from './support/errors.js';
export type { Locator, TextOptions } from './terminal/locator.js';
export type { Mouse } from './terminal/mouse.js';
export type { ExpectedExit } from './session/ending.js';
export {
  configure,
  type Condition,
  type MarkerWaitOptions,
  type TerminalOptions,
  type WaitOptions,
} from './session/options.js';
export { closeAllTerminals, getTerminal, listTerminals } from './terminal/registry.js';
export type { ShellName } from './terminal/shell-setup.js';
export { spawnShell, type RunOptions, type RunResult, type Shell } from './terminal/shell.js';
export { mountTerminal, type MountedTerminal, type MountOptions } from './terminal/mount.js';
export type { TerminalIo } from './program/streams/stream-backend.js';
export { masks, type Masks } from './terminal/masks.js';
export { spawnNode, type NodeOptions, type NodeTerminal } from './terminal/node.js';
export type { VirtualClock, VirtualOptions } from './terminal/virtual-clock.js';
export { runCommand, spawnTerminal } from './terminal/spawn.js';
export type { Terminal } from './terminal/terminal.js';
