// Imports run one way, from a later layer to an earlier one, and some dependencies have one home.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

const SOURCE =
  'support grid render golden screen input emulator backend session waiting terminal agent assert trace review dashboard daemon recorder cli'.split(
    ' ',
  );
const LAYERS = [...SOURCE.map((name) => `src/${name}/`), 'src/', 'serializers/', 'matchers/'];
const HOMES = {
  '@xterm/headless': 'src/emulator/xterm/',
  'node-pty': 'src/program/pty/node-pty.ts',
  ink: 'src/ink.ts',
  react: 'src/ink.ts',
};

const layerOf = (path) => LAYERS.findIndex((layer) => path.startsWith(layer));
const files = ['src', 'serializers', 'matchers'].flatMap((root) =>
  readdirSync(root, { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => join(root, name).replaceAll(sep, '/')),
);

const faults = files.flatMap((file) =>
  Array.from(
    readFileSync(file, 'utf8').matchAll(/(?:from |import |import\(|load\(|load\.resolve\()'([^']+)'/g),
  ).flatMap(([, name]) => {
    const target = name.startsWith('.') ? join(dirname(file), name).replaceAll(sep, '/') : undefined;
    if (target && layerOf(target) > layerOf(file)) {
      return [`${file} imports ${target}, which is in a later layer`];
    }
    const home = Object.entries(HOMES).find(([dependency]) => name.startsWith(dependency))?.[1];
    return home && !file.startsWith(home) ? [`${file} imports ${name}, which belongs in ${home}`] : [];
  }),
);
for (const fault of faults) {
  console.error(fault);
}
process.exitCode = faults.length > 0 ? 1 : 0;
