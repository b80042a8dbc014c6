// Builds dist/: ESM and CommonJS code with types for each, the programs that ship, and the scripts of the pages.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { cachedCli, cachedCore } from './cached-core.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });

const library = {
  index: 'src/index.ts',
  agent: 'src/agent.ts',
  assert: 'src/assert.ts',
  dashboard: 'src/dashboard.ts',
  explore: 'src/explore.ts',
  mount: 'src/mount.ts',
  matchers: 'matchers/index.ts',
  serializers: 'serializers/index.ts',
};
const helpers = {
  'windows-caretaker': 'src/process/keeper/windows-caretaker.ts',
  'import-hooks': 'src/addons/stubs/guard/import-hooks.ts',
  'dashboard-demo': 'src/tools/dashboard/demo.ts',
};
const pages = { review: 'src/tools/review/pages', dashboard: 'src/tools/dashboard/page' };

// Importing one of Node's modules as ESM runs all its lazy getters, which loads many more. `require` does not.
// Importing a CommonJS package starts a parser for its exports, which is slow too.
const requireBuiltins = {
  name: 'require-builtins',
  resolveId(id) {
    if (id === 'node:module') {
      return { id, external: true };
    }
    return id.startsWith('node:') || id === 'strip-ansi' || id === 'require' ? `\0${id}` : null;
  },
  load(id) {
    if (id === '\0require') {
      return "import { createRequire } from 'node:module'; export default createRequire(import.meta.url);";
    }
    if (id === '\0strip-ansi') {
      return "import load from 'require'; export default (text) => load('strip-ansi')(text);";
    }
    if (!id.startsWith('\0node:')) {
      return null;
    }
    const names = Object.keys(createRequire(import.meta.url)(id.slice(1))).filter((name) => /^[a-z]\w+$/i.test(name));
    return [
      "import load from 'require';",
      `const builtin = load('${id.slice(1)}');`,
      'export default builtin;',
      ...names.map(
        (name) => `const _${name} = /* @__PURE__ */ Reflect.get(builtin, '${name}'); export { _${name} as ${name} };`,
      ),
    ].join('\n');
  },
};

// Everything that `ttysnap` itself imports, as one file.
const CORE_PARTS = [
  'matchers/parts',
  'src/(support|screen|emulator|process|session|terminal|wiring|goldens/run-folder)',
  'src/addons/(mount|node|clock|time|stubs)',
  'src/tools/(attach|dashboard/live|runs/records|trace/(recorder|step-log|to-cast-events|cast|stored-rules))',
];
const core = new RegExp(CORE_PARTS.join('|').replaceAll('/', '.'));

// Finding and reading commander's files would take a tenth of a one-shot command's time, so the CLI has a copy.
const commanderNotice = `/*! This file includes commander.\n\n${readFileSync('node_modules/commander/LICENSE', 'utf8')}*/`;

const forNode = (input, format, extension, plugins = []) =>
  build({
    input,
    platform: 'node',
    external: [
      /^@modelcontextprotocol\//,
      'vitest',
      'fast-check',
      'ink',
      'react',
      ...(format === 'esm' ? [] : ['strip-ansi']),
    ],
    plugins: format === 'esm' ? [requireBuiltins, cachedCore] : plugins,
    transform: { target: 'node20' },
    output: {
      dir: 'dist',
      format,
      comments: { jsdoc: false },
      postFooter: ({ moduleIds }) => (moduleIds.some((id) => /node_modules.commander/.test(id)) ? commanderNotice : ''),
      codeSplitting: { groups: 'index' in input ? [{ name: 'core', test: core }] : [] },
      entryFileNames: `[name].${extension}`,
      chunkFileNames: `chunks/[name]-[hash].${extension}`,
    },
  });

await Promise.all([
  forNode({ ...library, ink: 'src/ink.ts' }, 'esm', 'js'),
  // Each on its own, since every test file of a project loads them.
  forNode({ vitest: 'matchers/vitest.ts' }, 'esm', 'js'),
  forNode({ jest: 'matchers/jest.ts' }, 'esm', 'js'),
  forNode({ jest: 'matchers/jest.ts' }, 'cjs', 'cjs'),
  forNode(library, 'cjs', 'cjs'),
  forNode({ 'code-cache': 'src/support/code-cache.ts' }, 'esm', 'js'),
  forNode(helpers, 'esm', 'js'),
  forNode({ preload: 'src/addons/node/preload/main.ts' }, 'cjs', 'cjs'),
  forNode({ 'preload-extras': 'src/addons/node/preload/extras.ts' }, 'cjs', 'cjs'),
  forNode({ guard: 'src/addons/stubs/guard/guard.ts' }, 'cjs', 'cjs'),
  forNode({ tracer: 'src/addons/time/tracer/main.ts' }, 'cjs', 'cjs'),
  forNode({ stub: 'src/addons/stubs/stub.ts' }, 'cjs', 'cjs'),
  // On its own and as CommonJS, so that a one-shot command loads a few small files, quickly.
  forNode({ cli: 'src/tools/cli/main.ts' }, 'cjs', 'cjs', [cachedCli]),
  forNode({ cli: 'src/tools/cli/launcher.ts' }, 'cjs', 'cjs'),
  ...Object.entries(pages).map(async ([name, folder]) => {
    await build({
      input: `${folder}/main.ts`,
      platform: 'browser',
      output: { file: `dist/pages/${name}.js`, format: 'iife', minify: true },
    });
    for (const kind of ['html', 'css']) {
      cpSync(`${folder}/page.${kind}`, `dist/pages/${name}.${kind}`);
    }
  }),
]);
cpSync('src/tools/web/page/base.css', 'dist/pages/base.css');
cpSync('src/terminal/zshenv', 'dist/zsh/.zshenv');
cpSync('src/process/keeper/keeper.pl', 'dist/keeper.pl');
cpSync('src/addons/stubs/stub.sh', 'dist/stub.sh');
chmodSync('dist/stub.sh', 0o755);
chmodSync('dist/cli.cjs', 0o755);

const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc');
execFileSync(process.execPath, [tsc, '--emitDeclarationOnly', '--outDir', 'dist/types'], { stdio: 'inherit' });
// The same declarations serve `require`, once a package.json says that they are CommonJS.
cpSync('dist/types', 'dist/types-cjs', { recursive: true, filter: (path) => !/vitest|\bink\b/.test(path) });
writeFileSync('dist/types-cjs/package.json', '{ "type": "commonjs" }\n');
