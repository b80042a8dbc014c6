// Copies of a screen with a part removed, to find out whether a check depends on that part.
import { mapRows } from '../cells/content.js';
import { gridOfLines } from '../cells/grid.js';
import { cover } from '../masks/apply.js';
import { Screen, type ScreenState } from '../screen.js';
import type { Hit } from './search.js';

export function screenWith(screen: Screen, change: Partial<ScreenState>): Screen {
  return new Screen({ ...screen.state, ...change });
}

export function withoutHits(screen: Screen, hits: readonly Hit[]): Screen {
  const spans = hits.flatMap((hit) => hit.spans);
  return screenWith(screen, { content: mapRows(screen.readable, (rows) => cover(rows, spans)) });
}

export function blankScreenLike(screen: Screen): Screen {
  return screenWith(screen, { content: gridOfLines([''], screen.grid.widths) });
}
