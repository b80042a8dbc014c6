// Prints how long it takes to import a library and see the first output of a program.
const start = performance.now();
const args = ['sh', ['-c', 'echo ready; read x']];
const term =
  process.argv[2] === 'ours'
    ? await (await import('../../dist/index.js')).spawnTerminal(...args)
    : (await import('../naive.js')).spawnNaive(...args);
await term.waitFor('ready', { settle: 0 });
console.log(performance.now() - start);
await term.close();
