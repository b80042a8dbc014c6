const SIGNS_OF_A_GOLDEN = ['─┐', '─┘', 'transcript exit ', 'transcript signal ', 'transcript running', 'transcript v'];

/** A cheap check that rules out most files. */
export function mayHoldGolden(content: string | Buffer): boolean {
  return SIGNS_OF_A_GOLDEN.some((sign) => content.includes(sign));
}
