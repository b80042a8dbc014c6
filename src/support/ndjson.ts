import type { Readable } from 'node:stream';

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
  let partial = '';
  const onData = (chunk: string): void => {
    try {
      for (const [index, part] of chunk.split('\n').entries()) {
        if (index > 0) onMessage(JSON.parse(partial));
        partial = index > 0 ? part : partial + part;
        if (partial.length > longest) throw new RangeError(`A message is longer than ${longest} characters`);
      }
    } catch (error) {
      stream.off('data', onData);
      partial = '';
      onFault(error);
    }
  };
  stream.setEncoding('utf8').on('data', onData);
}

export function toLine(message: unknown): string {
  return `${JSON.stringify(message)}\n`;
}
