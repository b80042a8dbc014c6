// kitty's graphics protocol. An image is stored under an id, and shown by placements.
import type { Float } from './canvas.js';
import { type Command, parseCommand } from './kitty-command.js';
import { loadPixels } from './kitty-data.js';
import { layOut, sourceOf } from './kitty-layout.js';
import { LivePicture } from './live-picture.js';
import { fromBase64, Payload } from './payload.js';
import type { Pixels } from './pixels.js';
import type { Protocol, Surface } from './protocol.js';

interface KittyImage {
  /** 0 for an image that later commands cannot refer to. */
  readonly id: number;
  readonly number: number;
  readonly pixels: Pixels;
}

interface Placement extends Float {
  readonly image: KittyImage;
  readonly id: number;
}

const MOST_KEY_BYTES = 1000;
const MOST_STORED = 10_000;
/** Ids that the terminal assigns start here, in a range that programs seldom use. */
const FIRST_OWN_ID = 2 ** 23;
const NO_SUCH_IMAGE = 'ENOENT:there is no such image';

export class KittyProtocol implements Protocol {
  readonly #surface: Surface;
  /** Oldest first. */
  readonly #images = new Map<number, KittyImage>();
  #placements: Placement[] = [];
  #upload: { readonly command: Command; readonly data: Payload } | undefined;

  constructor(surface: Surface) {
    this.#surface = surface;
  }

  receive(payload: Buffer): void {
    const [head = ''] = payload.toString('latin1', 0, MOST_KEY_BYTES).split(';');
    if (!head.startsWith('G')) return;
    const chunk = parseCommand(head.slice(1));
    if (chunk.action === 'd') this.#upload = undefined;
    const upload = this.#upload ?? { command: chunk, data: new Payload() };
    this.#upload = chunk.hasMore ? upload : undefined;
    upload.data.append(payload.subarray(head.length + 1));
    if (chunk.hasMore || upload.data.isRefused) return;
    const command = { ...upload.command, quiet: chunk.quiet || upload.command.quiet };
    this.#perform(command, fromBase64(upload.data.toBuffer()));
  }

  /** Clearing the whole screen removes the visible placements. */
  clearScreen(): void {
    this.#remove(this.#visible());
  }

  #perform(command: Command, data: Buffer): void {
    if (command.imageId && command.imageNumber) return this.#answer(command, 'EINVAL:both i and I are given');
    switch (command.action) {
      case 'd':
        return this.#delete(command);
      case 'p':
        return this.#put(command);
      case 't':
      case 'T':
      case 'q':
        return this.#transmit(command, data);
      case 'a':
      case 'c':
      case 'f':
        return this.#animate(command);
    }
  }

  /** Only an animation's first frame is shown, but its commands get kitty's answers. `a` is answered only if it fails. */
  #animate(command: Command): void {
    const image = this.#find(command);
    if (!image) return this.#answer(command, NO_SUCH_IMAGE);
    if (command.action !== 'a') this.#answer({ ...command, imageId: image.id }, 'OK');
  }

  #transmit(command: Command, data: Buffer): void {
    const pixels = loadPixels(data, command, this.#surface);
    const status = pixels.summary.mean === null ? 'EBADF:the image cannot be read' : 'OK';
    if (command.action === 'q') return this.#answer(command, status);
    const image = { id: command.imageNumber ? this.#freeId() : command.imageId, number: command.imageNumber, pixels };
    if (image.id) this.#store(image);
    if (command.action === 'T') this.#place(image, command);
    this.#answer({ ...command, imageId: image.id }, status);
  }

  #put(command: Command): void {
    const image = this.#find(command);
    if (image) this.#place(image, command);
    const status = image?.pixels.summary.mean ? 'OK' : NO_SUCH_IMAGE;
    this.#answer({ ...command, imageId: image?.id ?? command.imageId }, status);
  }

  #freeId(): number {
    let id = FIRST_OWN_ID;
    while (this.#images.has(id)) id++;
    return id;
  }

  #find({ imageId, imageNumber }: Command): KittyImage | undefined {
    return imageNumber
      ? [...this.#images.values()].findLast(({ number }) => number === imageNumber)
      : this.#images.get(imageId);
  }

  /** Sending an image with the same id again removes the old image's placements. */
  #store(image: KittyImage): void {
    const old = this.#images.get(image.id);
    if (old) this.#removeAllOf(old);
    this.#images.delete(image.id);
    this.#images.set(image.id, image);
    const [oldestId = 0] = this.#images.keys();
    if (this.#images.size > MOST_STORED) this.#images.delete(oldestId);
  }

  #place(image: KittyImage, command: Command): void {
    const { terminal, canvas } = this.#surface;
    const source = sourceOf(image.pixels.size, command);
    if (source.width * source.height === 0) return;
    const isWhole = source.width === image.pixels.size.width && source.height === image.pixels.size.height;
    const pixels = isWhole ? image.pixels : canvas.keep(image.pixels.crop(source));
    const picture = new LivePicture('kitty', pixels, layOut(pixels.size, command));
    if (command.isVirtual) {
      if (image.id) canvas.placeholderPictures.set(image.id, picture);
      return canvas.noteChange();
    }
    const id = image.id && command.placementId;
    if (id) this.#remove(this.#placements.filter((each) => each.image === image && each.id === id));
    const placement = { picture, image, id, col: terminal.cursor.col, z: command.z, rank: image.id, isRemoved: false };
    if (image.id) this.#placements.push(placement);
    if (this.#placements.length > MOST_STORED) this.#placements.shift();
    // kitty would show nothing of an image that it cannot decode.
    const movesCursor = !command.keepsCursor && !command.parentId && pixels.summary.mean !== null;
    canvas.float(placement, movesCursor);
    if (movesCursor) this.#moveCursorPast(picture);
  }

  /** As in kitty, the cursor ends to the right of the image's last row. At the edge, it goes to the next row. */
  #moveCursorPast({ layout }: LivePicture): void {
    const { terminal } = this.#surface;
    const col = terminal.cursor.col + layout.cols;
    if (col >= terminal.cols) terminal.imageCells.lineFeed();
    terminal.imageCells.moveCursor(terminal.cursor.row, col < terminal.cols ? col : 0);
  }

  /** With an uppercase target, also deletes each image that has no placements left. */
  #delete(command: Command): void {
    const target = command.target.toLowerCase();
    const named = this.#imagesNamedBy(target, command);
    const placed = this.#placementsNamedBy(target, command, named);
    this.#remove(placed);
    if (!command.placementId || target === 'r') named.forEach((image) => this.#removeAllOf(image));
    if (target === command.target) return;
    for (const image of [...named, ...placed.map((placement) => placement.image)]) {
      const isShown =
        this.#surface.canvas.placeholderPictures.has(image.id) || this.#placements.some((each) => each.image === image);
      if (!isShown) this.#images.delete(image.id);
    }
  }

  #imagesNamedBy(target: string, command: Command): KittyImage[] {
    if (target === 'r') return [...this.#images.values()].filter(({ id }) => id >= command.x && id <= command.y);
    const image = target === 'i' || target === 'n' ? this.#find(command) : undefined;
    return image ? [image] : [];
  }

  #placementsNamedBy(target: string, { x, y, z, placementId }: Command, images: readonly KittyImage[]): Placement[] {
    const { cursor } = this.#surface.terminal;
    const crosses =
      (col: number) =>
      (each: Placement): boolean =>
        col >= each.col && col < each.col + each.picture.layout.cols;
    const hasZ = (each: Placement): boolean => each.z === z;
    switch (target) {
      case 'a':
        return this.#visible();
      case 'c':
        return this.#onRow(cursor.row).filter(crosses(cursor.col));
      case 'p':
        return this.#onRow(y - 1).filter(crosses(x - 1));
      case 'q':
        return this.#onRow(y - 1)
          .filter(crosses(x - 1))
          .filter(hasZ);
      case 'x':
        return this.#visible().filter(crosses(x - 1));
      case 'y':
        return this.#onRow(y - 1);
      case 'z':
        return [...this.#visible(), ...this.#placements].filter(hasZ);
      default:
        return this.#placements.filter(({ image, id }) => images.includes(image) && id === placementId);
    }
  }

  #onRow(row: number): Placement[] {
    return this.#surface.canvas.floatsOn(row) as Placement[];
  }

  #visible(): Placement[] {
    return Array.from({ length: this.#surface.terminal.rows }, (_, row) => this.#onRow(row)).flat();
  }

  #removeAllOf(image: KittyImage): void {
    const { canvas } = this.#surface;
    this.#remove(this.#placements.filter((each) => each.image === image));
    if (canvas.placeholderPictures.delete(image.id)) canvas.noteChange();
  }

  #remove(placements: readonly Placement[]): void {
    if (placements.length === 0) return;
    for (const placement of placements) placement.isRemoved = true;
    this.#placements = this.#placements.filter(({ isRemoved }) => !isRemoved);
    this.#surface.canvas.noteChange();
  }

  /** Only a command that names its image gets an answer. */
  #answer({ action, imageId, imageNumber, placementId, quiet }: Command, status: string): void {
    const isSilenced = quiet >= (status === 'OK' ? 1 : 2);
    if (isSilenced || (!imageId && !imageNumber)) return;
    const keys = Object.entries({ i: imageId, I: imageNumber, p: placementId }).filter(([, value]) => value !== 0);
    const names = keys.map(([key, value]) => `${key}=${value}`).join(',');
    this.#surface.reply(`\x1b_G${names};${status}\x1b\\`, action === 'q' ? '\x1b_Ga=q' : undefined);
  }
}
