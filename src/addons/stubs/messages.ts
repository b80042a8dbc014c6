// The messages between a stubbed command and the test's process.

/** A stub's script renames these variables with the prefix `SET_ASIDE`, so that they do not affect the stub's Node. */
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
