// Parses a command in kitty's graphics protocol, and gives its one-letter keys readable names.

const NUMBER_KEYS = {
  format: 'f',
  pixelWidth: 's',
  pixelHeight: 'v',
  fileLength: 'S',
  fileOffset: 'O',
  imageId: 'i',
  imageNumber: 'I',
  placementId: 'p',
  hasMore: 'm',
  quiet: 'q',
  x: 'x',
  y: 'y',
  sourceWidth: 'w',
  sourceHeight: 'h',
  cellX: 'X',
  cellY: 'Y',
  cols: 'c',
  rows: 'r',
  keepsCursor: 'C',
  isVirtual: 'U',
  parentId: 'P',
  z: 'z',
} as const;

/** A number that was left out is 0. */
export interface Command extends Readonly<Record<keyof typeof NUMBER_KEYS, number>> {
  readonly action: string;
  readonly medium: string;
  readonly isCompressed: boolean;
  readonly target: string;
}

export function parseCommand(text: string): Command {
  const keys = new Map(text.split(',').map((pair) => pair.split('=', 2) as [string, string]));
  const numberOf = (key: string): number => {
    const pattern = key === NUMBER_KEYS.z ? /^-?\d{1,10}$/ : /^\d{1,10}$/;
    return pattern.test(keys.get(key) ?? '') ? Number(keys.get(key)) : 0;
  };
  const numbers = Object.entries(NUMBER_KEYS).map(([name, key]) => [name, numberOf(key)]);
  return {
    ...(Object.fromEntries(numbers) as Record<keyof typeof NUMBER_KEYS, number>),
    action: keys.get('a') ?? 't',
    medium: keys.get('t') ?? 'd',
    isCompressed: keys.get('o') === 'z',
    target: keys.get('d') ?? 'a',
  };
}
