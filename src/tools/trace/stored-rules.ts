// Validates the parts of a screen that come from a file or another process, since pages insert them into markup.
import { type Cursor, MAX_SIZE, type Span } from '../../screen/cells/grid.js';
import { type Drawing, IMAGE_PROTOCOLS, type ScreenImage } from '../../screen/cells/images.js';
import type { StoredImage } from '../../screen/cells/stored-images.js';
import { assertBoolean, between, listOf, oneOf, rule, shapedAs } from '../../support/validate.js';

const assertPlace = between(0, MAX_SIZE - 1);
const assertExtent = between(1, MAX_SIZE);
const assertNumber = rule('a number', Number.isFinite);
const isLike = (pattern: RegExp, value: unknown): boolean => typeof value === 'string' && pattern.test(value);

export const assertCursor = shapedAs<Cursor>({
  row: assertPlace,
  col: assertPlace,
  visible: assertBoolean,
  shape: oneOf('block', 'underline', 'bar'),
});

const assertDrawing = shapedAs<Drawing>({
  href: rule('a PNG as a data URL', (value) => isLike(/^data:image\/png;base64,/, value)),
  x: assertNumber,
  y: assertNumber,
  width: assertNumber,
  height: assertNumber,
});

export const assertStoredImage = shapedAs<StoredImage>({
  image: shapedAs<ScreenImage>({
    row: assertPlace,
    col: assertPlace,
    rows: assertExtent,
    cols: assertExtent,
    protocol: oneOf(...IMAGE_PROTOCOLS),
    width: assertNumber,
    height: assertNumber,
    mean: rule('a colour', (value) => value === null || isLike(/^#[\da-f]{6}$/, value)),
    hash: rule('a hash', (value) => isLike(/^[\da-f]{12}$/, value)),
    aspect: rule('a ratio', (value) => value === undefined || isLike(/^\d+:\d+$/, value)),
  }),
  spans: listOf(shapedAs<Span>({ row: assertPlace, col: assertPlace, width: assertExtent })),
  drawing: (drawing, name) => drawing === undefined || assertDrawing(drawing, name),
});
