const SIGNS_OF_A_GOLDEN = ['─┐', '─┘', 'transcript exit ', 'transcript signal ', 'transcript running', 'transcript v'];

/** A quick look that most files fail. */
export function mayHoldGolden(content: string | Buffer): boolean {
  return SIGNS_OF_A_GOLDEN.some((sign) => content.includes(sign));
}
