import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { spawnTerminal } from 'ttysnap';
import { expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const nodemon = join(require.resolve('nodemon/package.json'), '../bin/nodemon.js');

test('nodemon runs the script again when it changes', async () => {
  const term = await spawnTerminal(process.execPath, [nodemon, '--no-update-notifier', 'app.js'], {
    files: { 'app.js': 'console.log("one")' },
    ready: 'waiting for changes',
  });

  // The first run has printed the same words, so look only at what comes from here on.
  const restart = term.transcript.fromNow();
  writeFileSync(join(term.cwd, 'app.js'), 'console.log("two")');
  await expect(restart).toMatchScreenSnapshot({ after: 'waiting for changes' });
});
