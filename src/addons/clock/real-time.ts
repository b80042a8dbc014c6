// The real timer functions, saved before a virtual clock or the program's own fake timers can replace them.
import timers from 'node:timers';

export const { setImmediate, setInterval, setTimeout, clearTimeout } = timers;

const uptime = process.uptime.bind(process);

export const realNowMs = (): number => uptime() * 1000;
