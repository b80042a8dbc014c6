/** Why something may wake a program at any time. It completes a sentence such as "The thread vim …". */
export interface WakeSource {
  readonly reason: string;
}

/** The earliest time on our clock at which something wakes a program, and Infinity for never. */
export type Wake = number | WakeSource;

export function earliest(wakes: readonly Wake[]): Wake {
  return wakes.find((wake) => typeof wake !== 'number') ?? Math.min(...(wakes as number[]));
}
