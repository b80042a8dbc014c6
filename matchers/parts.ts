// The parts of the plugin that only tests with a terminal or a screen need. Every entry point that can create a
// terminal or a screen imports this file.
import { screenSerializer } from '../serializers/screen.js';
import { watchPlainSnapshots } from './runners/plain-snapshots.js';
import { assertCanFail } from './support/built-ins.js';
import { provideParts } from './support/loaded-parts.js';
import { findHiddenFailure, finishLastInputs, holdForDebugger, reportOn } from './support/test-verdict.js';
import { toBeIdle } from './to-be-idle.js';
import { toBeOnScreen } from './to-be-on-screen.js';
import { toContainOnRow } from './to-contain-on-row.js';
import { toContainText } from './to-contain-text.js';
import { toHaveCellStyle } from './to-have-cell-style.js';
import { toHaveContrast } from './to-have-contrast.js';
import { toHaveCursor } from './to-have-cursor.js';
import { toHaveExited } from './to-have-exited.js';
import { toHaveMatchCount } from './to-have-match-count.js';
import { toHaveMode } from './to-have-mode.js';
import { toHaveRestoredTerminal } from './to-have-restored-terminal.js';
import { toHaveTitle } from './to-have-title.js';
import { toMatchInlineScreenSnapshot } from './to-match-inline-screen-snapshot.js';
import { toMatchScreen } from './to-match-screen.js';
import { toMatchScreenFile } from './to-match-screen-file.js';
import { toMatchScreenSnapshot } from './to-match-screen-snapshot.js';
import { toSatisfyScreen } from './to-satisfy-screen.js';
import { toShowDuringTurn } from './to-show-during-turn.js';

provideParts({
  matchers: {
    toBeIdle,
    toBeOnScreen,
    toContainOnRow,
    toContainText,
    toHaveCellStyle,
    toHaveContrast,
    toHaveCursor,
    toHaveExited,
    toHaveMatchCount,
    toHaveMode,
    toHaveRestoredTerminal,
    toHaveTitle,
    toMatchInlineScreenSnapshot,
    toMatchScreen,
    toMatchScreenFile,
    toMatchScreenSnapshot,
    toSatisfyScreen,
    toShowDuringTurn,
  },
  screenSerializer,
  assertCanFail,
  watchPlainSnapshots,
  finishLastInputs,
  findHiddenFailure,
  reportOn,
  holdForDebugger,
});
