// Loads the pixels for a kitty command from its payload.
import { closeSync, openSync, readSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join, sep } from 'node:path';
import { TtysnapError } from '../../support/errors.js';
import { type Bitmap, decodeFile, decodeRaw, inflate, readHeader } from './decode.js';
import type { Command } from './kitty-command.js';
import { MOST_IMAGE_BYTES, tooManyBytes } from './limits.js';
import { Pixels } from './pixels.js';
import type { FileAccess, Surface } from './protocol.js';

const PNG_FORMAT = 100;
const CHANNELS: Readonly<Record<number, number>> = { 0: 4, 24: 3, 32: 4 };
const SHARED_MEMORY = '/dev/shm';
const SYSTEM_FILE = /^\/(?:proc|sys|dev(?!\/shm\/))\//;
/** A temporary file is deleted only if its path contains this text. */
const TEMPORARY_MARK = 'tty-graphics-protocol';

function isTemporary(path: string): boolean {
  const folders = ['/tmp', SHARED_MEMORY, realpathSync(tmpdir())];
  return path.includes(TEMPORARY_MARK) && folders.some((folder) => path.startsWith(folder + sep));
}

function pathOf(name: string, medium: string): string {
  const isSharedMemory = medium === 's' && /^\/?[^/]+$/.test(name);
  if (!isSharedMemory && (medium === 's' || !isAbsolute(name))) throw new RangeError('The name is not valid');
  const path = realpathSync(isSharedMemory ? join(SHARED_MEMORY, name) : name);
  // Opening a pipe or a device may block, or have side effects.
  if (SYSTEM_FILE.test(path) || !statSync(path).isFile()) throw new RangeError('It is no regular file');
  return path;
}

function readNamed(name: string, { medium, fileOffset, fileLength }: Command, access: FileAccess): Buffer {
  if (access === 'none') throw new RangeError('Files cannot be read');
  const path = pathOf(name, medium);
  const length = Math.min(fileLength || Infinity, statSync(path).size - fileOffset);
  if (length > MOST_IMAGE_BYTES) throw tooManyBytes();
  const bytes = Buffer.alloc(length);
  const file = openSync(path, 'r');
  try {
    readSync(file, bytes, 0, length, fileOffset);
  } finally {
    closeSync(file);
  }
  const isSpent = medium === 's' ? path.startsWith(SHARED_MEMORY + sep) : medium === 't' && isTemporary(path);
  if (isSpent && access === 'read and delete') rmSync(path, { force: true });
  return bytes;
}

function decode(sent: Buffer, { format, isCompressed, pixelWidth, pixelHeight }: Command): Bitmap {
  const bytes = isCompressed ? inflate(sent) : sent;
  if (format === PNG_FORMAT && readHeader(bytes).type === 'png') return decodeFile(bytes);
  const channels = CHANNELS[format];
  if (!channels) throw new RangeError('The format is not known');
  return decodeRaw(bytes, { width: pixelWidth, height: pixelHeight }, channels);
}

/** A file that cannot be read is recorded by its name. */
export function loadPixels(payload: Buffer, command: Command, { canvas, fileAccess }: Surface): Pixels {
  try {
    const bytes = command.medium === 'd' ? payload : readNamed(payload.toString(), command, fileAccess);
    return canvas.load(bytes, () => decode(bytes, command));
  } catch (error) {
    if (error instanceof TtysnapError) throw error;
    return Pixels.undecodable(payload);
  }
}
