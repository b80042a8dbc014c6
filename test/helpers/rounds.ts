/** How often to repeat a check. That is a tenth of `long`, unless TTYSNAP_TEST_LONG=1 asks for the long form. */
export const rounds = (long: number) => (process.env.TTYSNAP_TEST_LONG === '1' ? long : Math.ceil(long / 10));
