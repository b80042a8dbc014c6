import { messageOf } from '../../support/errors.js';
import { invalid } from '../../support/validate.js';

/** A regular expression from the command line. */
export function patternOf(source: string): RegExp {
  try {
    return new RegExp(source);
  } catch (error) {
    throw invalid(messageOf(error));
  }
}
