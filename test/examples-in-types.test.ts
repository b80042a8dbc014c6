// The `@example`s that an editor shows.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { modules, Project } from './helpers/project.js';

const folder = join(modules, 'ttysnap/dist/types');
const declarations = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.d.ts'))
  .map((name) => readFileSync(join(folder, name), 'utf8'))
  .join('\n');

/** Each comment with an example, and the line that it stands above. */
const documented = Array.from(declarations.matchAll(/@example((?:(?!\*\/)[^])*)\*\/\n(.*)/g), ([, code, line]) => ({
  code: code.replace(/^ *\* ?/gm, ''),
  line: line.trim(),
}));

/** What the examples take for granted. */
const PRELUDE = `
  import { readFileSync, writeFileSync } from 'node:fs';
  import { select } from '@inquirer/prompts';
  import { createElement, type FC } from 'react';
  import { afterEach, expect } from 'vitest';
  import 'ttysnap/vitest';
  import {
    anyLines, closeAllTerminals, configure, Emulator, getTerminal, listTerminals, masks, mountTerminal, parseGhosttyTheme,
    parseScreen, renderScreen, runCommand, spawnNode, spawnShell, spawnTerminal,
    type NodeTerminal, type Screen, type Shell, type Terminal,
  } from 'ttysnap';
  import { claude, launchAgent, type Agent } from 'ttysnap/agent';
  import { assertGolden } from 'ttysnap/assert';
  import { publish, serve } from 'ttysnap/dashboard';
  import { explore } from 'ttysnap/explore';
  import { render, renderHook, type InkTerminal } from 'ttysnap/ink';
  declare const term: NodeTerminal, run: Terminal, screen: Screen, shell: Shell, agent: Agent, ink: InkTerminal;
  declare const emulator: Emulator, Menu: FC<{ disabled?: boolean; onPick?: () => void }>, onPick: () => void;
  declare const store: Set<string>, items: string[], useSelection: (items: string[]) => { index: number };`;

test('every matcher, public function and method has an example', () => {
  const listing = readFileSync('__snapshots__/public-api.txt', 'utf8');
  const methods = Array.from(listing.matchAll(/^(?:export declare class|interface MatchersGiving)[^]*?^\}/gm)).flatMap(
    ([body]) => body.match(/^ {4}(?!constructor)\w+[(<].*/gm) ?? [],
  );
  const callables = [...listing.match(/^export declare function .*/gm)!, ...methods].map((line) => line.trim());
  const lines = new Set(documented.map(({ line }) => line));
  expect(callables.length).toBeGreaterThan(100);
  expect(callables.filter((line) => !lines.has(line))).toEqual([]);
});

test('every example type-checks against the packed package', async () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'nodenext',
    target: 'esnext',
    jsx: 'react-jsx',
    types: ['node'],
  };
  const project = new Project({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'examples.tsx': [PRELUDE, ...documented.map(({ code }) => `{\n${code}\n}`)].join('\n'),
  });
  expect(await project.node(join(modules, 'typescript/bin/tsc'))).toMatchObject({ code: 0, out: '' });
});
