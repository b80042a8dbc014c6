console.log('waiting');
setTimeout(() => console.log('rung'), 60_000);
process.stdin.resume();
