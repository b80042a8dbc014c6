import { expect, test } from 'vitest';
import { spawnNode } from '../../../src/index.js';
import { Project } from '../../helpers/project.js';

const ESM = {
  main: `import { name } from './lib.EXT'; import pkg from 'pkg'; console.log(name, pkg, (await import('./lib.EXT')).name);`,
  lib: `export const name = 'real';`,
  fake: `import { name as real } from './lib.EXT'; export const name = 'fake-' + real;`,
  other: `export default 'stand-in';`,
};
const COMMONJS = {
  main: `console.log(require('./lib.EXT').name, require('pkg'), require('./lib.EXT').name);`,
  lib: `exports.name = 'real';`,
  fake: `exports.name = 'fake-' + require('./lib.EXT').name;`,
  other: `module.exports = 'stand-in';`,
};

function projectOf(sources: typeof ESM, extension: string) {
  const files = Object.entries(sources).map(([name, text]) => [
    `${name}.${extension}`,
    text.replaceAll('EXT', extension.replace('t', 'j')),
  ]);
  const project = new Project(Object.fromEntries(files));
  const path = (name: string) => project.path(`${name}.${extension}`);
  return { path, modules: { [path('lib')]: path('fake'), pkg: path('other') } };
}

test.each([
  ['mjs', ESM],
  ['mts', ESM],
  ['cjs', COMMONJS],
  ['cts', COMMONJS],
])(
  'a file and a package are replaced in a .%s program, and a stand-in gets the real one',
  async (extension, sources) => {
    const { path, modules } = projectOf(sources, extension);
    const term = await spawnNode(path('main'), { modules, clock: 0 });
    await expect(term).toMatchScreen('fake-real stand-in fake-real');
    await expect(term).toHaveExited({ code: 0 });
  },
);

test.each([
  [{ 'node:fs': 'package.json' }, 'is a part of Node'],
  [{ './no-such.js': 'package.json' }, 'no-such.js" is no file'],
  [{ pkg: 'no-such.js' }, 'no-such.js" is no file'],
])('%j is refused', async (modules, message) => {
  await expect(spawnNode('package.json', { modules })).rejects.toThrow(message);
});
