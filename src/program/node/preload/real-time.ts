// Taken before a virtual clock, or the program's own fake timers, can replace them.
export const { setImmediate, setInterval, setTimeout, clearTimeout } = globalThis;

const uptime = process.uptime.bind(process);

export const realNowMs = (): number => uptime() * 1000;
