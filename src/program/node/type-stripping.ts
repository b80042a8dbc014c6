// Whether Node can run a TypeScript program by itself. It only erases types, and resolves imports as they are written.
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import type * as Babel from '@babel/parser';
import type { Node } from '@babel/types';
import { load } from '../../support/package.js';

const TYPESCRIPT = /\.[cm]?ts$/;
const NEEDS_TRANSFORM = new Set([
  'TSEnumDeclaration',
  'TSModuleDeclaration',
  'TSParameterProperty',
  'TSImportEqualsDeclaration',
  'TSExportAssignment',
  'TSTypeAssertion',
  'Decorator',
]);

const isNode = (value: unknown): value is Node => typeof value === 'object' && value !== null && 'type' in value;

/** All nodes but those that are erased whole. */
function* keptNodes(node: Node): Generator<Node> {
  const { declare, importKind, exportKind } = node as { declare?: boolean; importKind?: string; exportKind?: string };
  if (declare || importKind === 'type' || exportKind === 'type') return;
  yield node;
  for (const child of Object.values(node).flat().filter(isNode)) yield* keptNodes(child);
}

function importedBy(node: Node): string | undefined {
  const source = 'source' in node ? node.source : undefined;
  return source?.type === 'StringLiteral' ? source.value : undefined;
}

/** A file that does not parse has no nodes. Node then reports the fault. */
function nodesOf(path: string): Node[] {
  const { parse } = load('@babel/parser') as typeof Babel;
  const plugins: Babel.ParserPlugin[] = ['typescript', 'decorators'];
  try {
    const options = { sourceType: 'module', plugins, createImportExpressions: true, errorRecovery: true } as const;
    return [...keptNodes(parse(readFileSync(path, 'utf8'), options).program)];
  } catch {
    return [];
  }
}

/** Whether a name such as `ink` or `#app` is Node's to resolve, and no alias from a tsconfig. */
function isPackage(specifier: string, importer: string): boolean {
  if (isBuiltin(specifier) || /^(?:#|\w+:)/.test(specifier)) return true;
  const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  const folders = createRequire(importer).resolve.paths(name) ?? [];
  return folders.some((folder) => statSync(join(folder, name), { throwIfNoEntry: false }) !== undefined);
}

/** Says what stands in the way, in the entry or in the files that it imports. */
export function whyNodeCannotStrip(
  entry: string,
  canStrip: unknown = Reflect.get(process.features, 'typescript'),
): string | undefined {
  if (!canStrip) return `Node ${process.versions.node} cannot run TypeScript or JSX`;
  const paths = new Set([realpathSync(entry)]);
  for (const path of paths) {
    if (/\.[jt]sx$/.test(path)) return `Node cannot run the JSX in ${basename(path)}`;
    if (!TYPESCRIPT.test(path)) continue;
    if (/[\\/]node_modules[\\/]/.test(path)) return 'Node does not run TypeScript under node_modules';
    for (const node of nodesOf(path)) {
      if (NEEDS_TRANSFORM.has(node.type)) {
        return `line ${node.loc?.start.line} of ${basename(path)} needs more than its types erased`;
      }
      const specifier = importedBy(node);
      if (specifier === undefined || (!specifier.startsWith('.') && isPackage(specifier, path))) continue;
      const imported = resolve(dirname(path), specifier);
      if (!statSync(imported, { throwIfNoEntry: false })?.isFile()) {
        return `Node cannot find "${specifier}" as ${basename(path)} writes it`;
      }
      paths.add(imported);
    }
  }
  return undefined;
}
