// iTerm2's inline images: a file in base64, in one OSC 1337 or in several.
import { CELL_HEIGHT, CELL_WIDTH } from '../../screen/render/shapes.js';
import { decodeFile, type PixelSize, readHeader } from './decode.js';
import { fitInto, type Layout, layoutOf, LivePicture } from './live-picture.js';
import { fromBase64, Payload } from './payload.js';
import { moveRightOf, type Protocol, type Surface } from './protocol.js';

type Arguments = Readonly<Record<string, string | undefined>>;

function parseArguments(text: string): Arguments {
  return Object.fromEntries(text.split(';').map((pair) => pair.split('=', 2) as [string, string]));
}

/** A width or a height in pixels, or undefined to use the image's own. */
function lengthOf(text: string = '', cellLength: number, cellCount: number): number | undefined {
  const [, digits, unit] = /^(\d+)(px|%)?$/.exec(text) ?? [];
  const amount = Number(digits);
  if (!amount) return undefined;
  if (unit === '%') return Math.ceil((Math.min(amount, 100) * cellCount) / 100) * cellLength;
  return unit === 'px' ? amount : amount * cellLength;
}

function layOut(size: PixelSize, given: Arguments, { cols, rows }: { cols: number; rows: number }): Layout {
  const width = lengthOf(given.width, CELL_WIDTH, cols);
  const height = lengthOf(given.height, CELL_HEIGHT, rows);
  if (width && height) {
    const room = { width, height };
    return { ...layoutOf(room), ...(given.preserveAspectRatio === '0' ? room : fitInto(size, room)) };
  }
  if (height) return layoutOf(fitInto(size, { width: Infinity, height }));
  return layoutOf(fitInto(size, { width: width ?? size.width, height: Infinity }));
}

/** An image that would pass the right edge is scaled down to the columns that are left. */
function shrinkToFit(layout: Layout, colsLeft: number): Layout {
  if (layout.cols <= colsLeft) return layout;
  return layoutOf(fitInto(layout, { width: colsLeft * CELL_WIDTH, height: layout.height }));
}

/** Reads the size from the header, so that a format without a decoder, such as GIF, still takes up its cells. */
function sizeByHeader(file: Buffer): PixelSize | undefined {
  try {
    const { width, height } = readHeader(file);
    return width * height > 0 ? { width, height } : undefined;
  } catch {
    return undefined;
  }
}

/** The cursor ends on the last row of the image, to its right. */
export class ItermProtocol implements Protocol {
  readonly #surface: Surface;
  #multipart: { readonly given: Arguments; readonly data: Payload } | undefined;

  constructor(surface: Surface) {
    this.#surface = surface;
  }

  receive(payload: Buffer): void {
    const [command = ''] = payload.toString('latin1', 0, 20).split('=');
    const rest = payload.subarray(command.length + 1);
    switch (command) {
      case 'File': {
        const colon = rest.indexOf(':');
        return this.#show(parseArguments(rest.toString('latin1', 0, Math.max(colon, 0))), rest.subarray(colon + 1));
      }
      case 'MultipartFile':
        this.#multipart = { given: parseArguments(rest.toString('latin1')), data: new Payload() };
        return;
      case 'FilePart':
        return this.#multipart?.data.append(rest);
      case 'FileEnd':
        return this.#endMultipart();
      case 'ReportCellSize':
        return this.#surface.reply(
          `\x1b]1337;ReportCellSize=${CELL_HEIGHT};${CELL_WIDTH};1\x1b\\`,
          `\x1b]1337;${command}`,
        );
      case 'Capabilities':
        return this.#surface.reply('\x1b]1337;Capabilities=F\x1b\\', `\x1b]1337;${command}`);
    }
  }

  #endMultipart(): void {
    const multipart = this.#multipart;
    this.#multipart = undefined;
    if (multipart && !multipart.data.isRefused) this.#show(multipart.given, multipart.data.toBuffer());
  }

  #show(given: Arguments, base64: Buffer): void {
    // Any other file is a download.
    if (given.inline !== '1') return;
    const { terminal, canvas } = this.#surface;
    const file = fromBase64(base64);
    const pixels = canvas.load(
      file,
      () => decodeFile(file),
      () => sizeByHeader(file),
    );
    const layout = shrinkToFit(layOut(pixels.size, given, terminal), terminal.cols - terminal.cursor.col);
    const picture = new LivePicture('iterm', pixels, layout);
    const movesCursor = given.doNotMoveCursor !== '1';
    canvas.stamp(picture, movesCursor, 'text');
    if (movesCursor) moveRightOf(terminal, picture);
  }
}
