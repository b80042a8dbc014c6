import type { Readable } from 'node:stream';

/** Returns a function that takes text in pieces. It throws if a line is too long or is not JSON. */
export function messageParser(longest: number, onMessage: (message: unknown) => void): (chunk: string) => void {
  let partial = '';
  return (chunk) => {
    for (const [index, part] of chunk.split('\n').entries()) {
      if (index > 0) onMessage(JSON.parse(partial));
      partial = index > 0 ? part : partial + part;
      if (partial.length > longest) throw new RangeError(`A message is longer than ${longest} characters`);
    }
  };
}

/**
 * Calls `onMessage` with each line of JSON. Stops and calls `onFault` if a line is too long or is not JSON, or if
 * `onMessage` throws.
 */
export function readMessages(
  stream: Readable,
  longest: number,
  onMessage: (message: unknown) => void,
  onFault: (error: unknown) => void,
): void {
  const parse = messageParser(longest, onMessage);
  const onData = (chunk: string): void => {
    try {
      parse(chunk);
    } catch (error) {
      stream.off('data', onData);
      onFault(error);
    }
  };
  stream.setEncoding('utf8').on('data', onData);
}

export function toLine(message: unknown): string {
  return `${JSON.stringify(message)}\n`;
}
