import '../../dist/mount.js';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { render as renderInLibrary } from 'ink-testing-library';
import { createElement } from 'react';
import { render } from '../../dist/ink.js';
import { Menu } from '../../test/fixtures/components.js';
import { here, race } from '../measure.js';
import { spawnTerminal } from '../ours.js';

const STEPS = ['> Test', '> Deploy', '> Build', '> Test', '> Deploy'];

async function drive(term, options) {
  for (const text of STEPS) {
    await term.press('Down');
    await term.waitFor(text, options);
  }
  await term.close();
}

async function library() {
  const { stdin, lastFrame, unmount } = renderInLibrary(createElement(Menu));
  for (const text of STEPS) {
    // It must let the effects run, or a key meets the handler of the render before.
    await nextTurn();
    stdin.write('\x1b[B');
    while (!lastFrame().includes(text)) {
      await nextTurn();
    }
  }
  unmount();
}

// Like the library's loop, and like a text matcher, each check ends at first sight.
const mounted = async () => drive(await render(createElement(Menu)), { settle: 0 });
const program = [here('../test/fixtures/components.js'), 'ink'];
const spawned = async () => drive(await spawnTerminal(process.execPath, program, { ready: '> Build' }));

// A garbage collection comes about every second mount. If the two took single turns, one would pay for all of them.
const MOUNTS_PER_TURN = 10;
const repeated = (work) => async () => {
  for (let count = 0; count < MOUNTS_PER_TURN; count++) {
    await work();
  }
};

const turns = await race(200, [repeated(mounted), repeated(library)]);
console.log(JSON.stringify([...turns.map((ms) => ms / MOUNTS_PER_TURN), ...(await race(9, [spawned]))]));
