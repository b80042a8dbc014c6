import { PIPED_STREAMS, type PipedStream } from '../../screen/cells/content.js';

/** Which of a program's streams are no terminal. */
export interface PipeOptions {
  readonly stdin?: string | Uint8Array | undefined;
  readonly stdout?: 'pipe' | 'tty' | undefined;
  readonly stderr?: 'pipe' | 'tty' | undefined;
}

export const pipedStreamsOf = (options: PipeOptions): PipedStream[] =>
  PIPED_STREAMS.filter((name) => options[name] === 'pipe');

export const usesPipes = (options: PipeOptions): boolean =>
  options.stdin !== undefined || pipedStreamsOf(options).length > 0;
