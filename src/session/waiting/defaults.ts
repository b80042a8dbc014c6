export const DEFAULT_TIMEOUT_MS = 5000;
export const DEFAULT_SETTLE_MS = 150;
