/** A command that runs in a network namespace with only loopback, so that no program can look for updates. */
export function withLoopbackOnly(command, args) {
  const asRoot = process.getuid() === 0 ? [] : ['--map-root-user'];
  return ['unshare', ['--net', ...asRoot, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', command, ...args]];
}
