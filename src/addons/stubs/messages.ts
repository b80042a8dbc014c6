// What passes between a stubbed command and the test's process.

/** The script of a stub moves these out of the way of its Node, to the same names with this prefix. */
export const NODE_VARIABLES = ['NODE_OPTIONS', 'NODE_V8_COVERAGE'] as const;
export const SET_ASIDE = 'TTYSNAP_STUB_';

export const MOST_STDIN_BYTES = 64_000_000;
/** Bytes travel as Base64. */
export const LONGEST_MESSAGE = MOST_STDIN_BYTES * 2;

export interface Invocation {
  readonly name: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
}

export type FromStub =
  | ({ readonly type: 'call' } & Invocation)
  | { readonly type: 'stdin'; readonly bytes: string }
  | { readonly type: 'stdin-too-long' };

export type ToStub =
  | { readonly type: 'read-stdin' }
  | { readonly type: 'result'; readonly stdout: string; readonly stderr: string; readonly code: number };
