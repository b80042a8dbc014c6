/** Whether to print in colour. `FORCE_COLOR` and `NO_COLOR` decide, or else whether stdout is a terminal. */
export function wantsColor(): boolean {
  const { NO_COLOR, FORCE_COLOR } = process.env;
  if (FORCE_COLOR) return FORCE_COLOR !== '0';
  return !NO_COLOR && process.stdout.isTTY === true;
}
