// A plugin for the ESM build. Node cannot cache the compiled code of a module, so the core becomes the body of a
// function, which src/support/code-cache.ts compiles. What is left of its module imports and exports for it.
import { parse } from '@babel/parser';

const localsOf = (nodes) => nodes.flatMap(({ specifiers }) => specifiers.map(({ local }) => local.name));

/**
 * Node reads, and V8 takes in, a text with one byte for each character several times as fast. The core's raw strings
 * are all parts of patterns, where an escape means the same as its character.
 */
function toAscii(code) {
  return code.replace(/[^\0-\x7f]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function split(code, bodyName) {
  const { body } = parse(code, { sourceType: 'module', attachComment: false }).program;
  const imports = body.filter(({ type }) => type === 'ImportDeclaration');
  const exports = body.filter(({ type }) => type === 'ExportNamedDeclaration');
  const exported = [...new Set(localsOf(exports))].filter((name) => !localsOf(imports).includes(name));
  const changing = body.filter(({ kind }) => kind === 'let').flatMap(({ declarations }) => declarations);
  if (changing.some(({ id }) => exported.includes(id.name))) {
    throw new Error('The core exports a variable, whose changes its importers would not see.');
  }
  const textOf = (nodes) => nodes.map(({ start, end }) => code.slice(start, end));
  const statements = code
    .slice(imports.at(-1).end, exports[0].start)
    .replaceAll('import.meta.url', 'ownUrl')
    .replaceAll('import("./', 'importChunk("./');
  const parameters = [...localsOf(imports), 'ownUrl', 'importChunk'];
  const wrapper = [
    ...textOf(imports),
    "import { compileFile as compileBody } from '../code-cache.js';",
    `const runBody = compileBody(new URL('${bodyName}', import.meta.url), ${JSON.stringify(parameters)}, 'latin1');`,
    `const { ${exported.join(', ')} } = runBody(${localsOf(imports).join(', ')}, import.meta.url, (path) => import(path));`,
    ...textOf(exports),
  ];
  return { wrapper: wrapper.join('\n'), source: `'use strict';${statements}return { ${exported.join(', ')} };\n` };
}

export const cachedCore = {
  name: 'cached-core',
  generateBundle(_options, bundle) {
    const core = Object.values(bundle).find(({ name }) => name === 'core');
    if (!core) {
      return;
    }
    // Rolldown makes a chunk for its helpers even if there are none, and each module takes time to load.
    const hasHelpers = Object.values(bundle).some(({ name, exports }) => name === 'rolldown-runtime' && exports.length);
    for (const chunk of hasHelpers ? [] : Object.values(bundle)) {
      chunk.code = chunk.code.replace(/^import ".*rolldown-runtime.*\n/m, '');
    }
    const fileName = core.fileName.replace(/js$/, 'body');
    const { wrapper, source } = split(core.code, fileName.replace('chunks/', ''));
    core.code = wrapper;
    this.emitFile({ type: 'asset', fileName, source: toAscii(source) });
  },
};

/** The same for the CLI, whose entry becomes the body that src/tools/cli/launcher.ts runs under the entry's name. */
export const cachedCli = {
  name: 'cached-cli',
  generateBundle(_options, bundle) {
    this.emitFile({ type: 'asset', fileName: 'cli.body', source: toAscii(bundle['cli.cjs'].code) });
    delete bundle['cli.cjs'];
  },
};
