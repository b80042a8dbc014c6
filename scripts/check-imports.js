// A part imports only from lower floors, so the core imports no add-on and no tool. Some dependencies have one home.
// ARCHITECTURE.md has the floors.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

const CORE = [['support'], ['screen'], ['emulator', 'process'], ['session'], ['terminal'], ['goldens']];
const FLOORS = [...CORE, ['addons'], ['tools'], ['matchers'], ['entries']];
/** The same holds within the session. Its own files stand between the paces and the subjects. */
const SESSION_FLOORS = ['state', 'pace', 'session', 'subjects', 'waiting', 'verdict'];
const HOMES = {
  '@xterm/headless': 'src/emulator/xterm/',
  'node-pty': 'src/process/pty/node-pty.ts',
  koffi: 'src/addons/time/',
  ink: 'src/addons/ink/',
  react: 'src/addons/ink/',
};

/** The serializers belong to the matchers. */
function partOf(path) {
  const [root, folder, file] = path.split('/');
  if (root !== 'src') {
    return 'matchers';
  }
  return file === undefined ? 'entries' : folder;
}

function floorOf(path) {
  const floor = FLOORS.findIndex((parts) => parts.includes(partOf(path)));
  if (floor < 0) {
    throw new Error(`${path} is on no floor`);
  }
  return floor;
}

const floorInSession = (path) => SESSION_FLOORS.indexOf(path.split('/').at(-2));

function mayImport(file, target) {
  if (partOf(file) !== partOf(target)) {
    return floorOf(target) < floorOf(file);
  }
  return partOf(file) !== 'session' || floorInSession(target) <= floorInSession(file);
}

const files = ['src', 'serializers', 'matchers'].flatMap((root) =>
  readdirSync(root, { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => join(root, name).replaceAll(sep, '/')),
);

const faults = files.flatMap((file) =>
  Array.from(
    readFileSync(file, 'utf8').matchAll(/(?:from |import |import\(|load\(|loadBundle\(|load\.resolve\()'([^']+)'/g),
  ).flatMap(([found, name]) => {
    const target = name.startsWith('.') ? join(dirname(file), name).replaceAll(sep, '/') : undefined;
    if (target && !mayImport(file, target)) {
      return [`${file} imports ${target}, which is not on a lower floor`];
    }
    // Finding where a package lies loads nothing of it.
    if (found.startsWith('load.resolve') && name === 'ink') {
      return [];
    }
    // Whatever is mounted may use React, which is loaded only once it asks whether it is in `act`.
    if (file.endsWith('/react-act.ts') && name === 'react') {
      return [];
    }
    const home = Object.entries(HOMES).find(
      ([dependency]) => name.split('/', dependency.split('/').length).join('/') === dependency,
    )?.[1];
    return home && !file.startsWith(home) ? [`${file} imports ${name}, which belongs in ${home}`] : [];
  }),
);
for (const fault of faults) {
  console.error(fault);
}
process.exitCode = faults.length > 0 ? 1 : 0;
