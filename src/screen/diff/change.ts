import type { Span } from '../cells/grid.js';
import type { Style } from '../cells/style.js';

/** One way in which two grids differ. `row` counts in the second grid, and `oldRow` in the first. `styles` tells of those that came or went with text. */
export type Change =
  | { readonly kind: 'size' | 'cursor' | 'widths' | 'ending'; readonly from: string; readonly to: string }
  | { readonly kind: 'image'; readonly words: string }
  | { readonly kind: 'inserted'; readonly row: number; readonly text: string; readonly styles: string }
  | { readonly kind: 'removed'; readonly oldRow: number; readonly text: string; readonly styles: string }
  | (Span & {
      readonly kind: 'text';
      readonly oldRow: number;
      readonly from: string;
      readonly to: string;
      readonly styles: string;
    })
  | (Span & {
      readonly kind: 'style';
      readonly oldRow: number;
      readonly text: string;
      readonly from: Style;
      readonly to: Style;
    });

/** All that differs between two grids, and the cells of each that it touches. */
export interface Comparison {
  readonly changes: readonly Change[];
  readonly before: readonly Span[];
  readonly after: readonly Span[];
}
