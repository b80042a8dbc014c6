// All cases stand in one test file, so that they can share runs of Vitest and Jest.
import './cases/awaiting.js';
import './cases/built-ins.js';
import './cases/endings.js';
import './cases/fail-fast.js';
import './cases/formats.js';
import './cases/golden-safety.js';
import './cases/goldens.js';
import './cases/inline.js';
import './cases/replaced-screens.js';
import './cases/homes.js';
import './cases/sealed.js';
import './cases/secrets.js';
import './cases/surroundings.js';
import './cases/transcripts.js';
