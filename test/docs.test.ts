import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseScreen } from '../src/index.js';
import { type Runner, RunnerProject } from './helpers/project.js';

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  'CHANGELOG.md',
  'ARCHITECTURE.md',
  'bench/README.md',
  'examples/README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const blocks = (page: string, language: string) =>
  Array.from(
    readFileSync(page, 'utf8').matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm')),
    (match) => match[1],
  );

test.for<[string, Runner]>([
  ['README.md', 'vitest'],
  ['docs/getting-started.md', 'vitest'],
  ['docs/getting-started.md', 'jest'],
])('the code in %s runs under %s', async ([page, runner]) => {
  const project = new RunnerProject(runner, {});
  await project.exec('sh', ['-c', 'rm vitest.config.mjs jest.config.json']);
  project.write({
    'package.json': runner === 'vitest' ? '{ "type": "module" }' : '{}',
    'menu.js': readFileSync('examples/vitest/menu.js', 'utf8'),
  });
  // Each sample names its file on its first line.
  const otherConfig = runner === 'vitest' ? 'jest.config' : 'vitest.config';
  for (const code of blocks(page, 'js').filter((each) => each.startsWith('// ') && !each.includes(otherConfig))) {
    project.write({ [/^\/\/ (\S+)/.exec(code)![1]]: code });
  }
  if (runner === 'jest') {
    const [, imports] = /In Jest, replace the imports with `(.*?)`/.exec(readFileSync(page, 'utf8'));
    project.edit('greet.test.js', /(?:^import .*\n)+/m, `${imports}\n`);
  }
  // The samples keep the default timeouts, which a machine under heavy load can exceed.
  for (const name of readdirSync(project.dir).filter((each) => each.endsWith('.test.js'))) {
    project.edit(name, /\{ cols/, '{ timeout: 60000, cols');
  }
  const result = await project.test(['--testTimeout=100000']);
  expect(result).toMatchObject({ code: 0, counts: { added: 1 } });
  const written = project.read(`__snapshots__/${readdirSync(project.path('__snapshots__'))[0]}`);
  for (const golden of blocks(page, 'text').filter((text) => text.startsWith('screen '))) {
    expect(written).toContain(golden);
  }
  if (page !== 'README.md') {
    return;
  }
  project.edit('menu.js', "'green'", "'red'");
  expect((await project.test(['--testTimeout=100000'])).out).toContain(blocks(page, 'text')[1]);
});

const anchorsOf = (page: string) =>
  Array.from(readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function leadsSomewhere(page: string, link: string) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
}

test.each(PAGES)('the links and goldens in %s are whole', (page) => {
  const links = Array.from(readFileSync(page, 'utf8').matchAll(/\]\((?!http)([^)]+)/g), (match) => match[1]);
  expect(links.filter((link) => !leadsSomewhere(page, link))).toEqual([]);
  for (const golden of blocks(page, 'text').filter((text) => /^(?:screen|transcript) /.test(text))) {
    expect(`${parseScreen(golden)}\n`).toBe(golden);
  }
});

const GUIDES = ['programs', 'components', 'time', 'review'];

test.each(GUIDES)('the samples and goldens in docs/%s.md are parts of examples that are run', (guide) => {
  const page = `docs/${guide}.md`;
  const samples = blocks(page, '(?:js|ts|yaml)').filter((code) => /^\S+ examples\//.test(code));
  expect(samples.length).toBeGreaterThan(0);
  let goldens = '';
  for (const sample of samples) {
    const [heading, ...lines] = sample.split('\n').filter((line) => !/^\s*(?:\/\/ …)?$/.test(line));
    const path = heading.split(' ')[1];
    const source = readFileSync(path, 'utf8').split('\n');
    expect(lines.filter((line) => !source.includes(line))).toEqual([]);
    const snapPath = join(dirname(path), '__snapshots__', `${basename(path)}.snap`);
    if (existsSync(snapPath)) {
      goldens += readFileSync(snapPath, 'utf8');
    }
  }
  for (const golden of blocks(page, 'text').filter((text) => /^(?:screen|│) /.test(text))) {
    expect(goldens).toContain(golden);
  }
});

test('the manual stays short, and nothing names a page that it lacks', () => {
  const pages = PAGES.filter((page) => page.startsWith('docs/'));
  expect(pages.length).toBeLessThanOrEqual(14);
  expect(pages.flatMap((page) => readFileSync(page, 'utf8').split(/\s+/)).length).toBeLessThanOrEqual(18_000);
  const code = ['src', 'matchers', 'serializers', 'skills', 'scripts'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  const named = code
    .filter((path) => /\.(?:[jt]s|md)$/.test(path))
    .flatMap((path) => readFileSync(path, 'utf8').match(/docs\/[\w-]+\.md/g) ?? []);
  expect(named.filter((page) => !pages.includes(page))).toEqual([]);
});
