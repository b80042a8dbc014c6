import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const typesIn = (path: string) =>
  readFileSync(path.replace(/(?:\.js)?$/, '.d.ts'), 'utf8').replace(/^ *\/\*\*[^]*?\*\/\n|^ *#private;\n/gm, '');

/** Each name that a file takes from another, by `import` or by `export`, with that file. */
const linksOf = (path: string, keyword: string) =>
  Array.from(typesIn(path).matchAll(new RegExp(`^${keyword} (?:type )?\\{(.*)\\} from '(\\..*)';`, 'gm'))).flatMap(
    ([, names, from]) =>
      (names.replaceAll('type ', '').match(/\w+/g) ?? []).map((name) => ({ name, path: join(dirname(path), from) })),
  );

function declarationOf({ name, path }: { name: string; path: string }) {
  const pattern = new RegExp(`^(?:export )?(?:declare )?\\w+ ${name}\\b.*(?:\\n(?: .*|[}\\]].*))*`, 'gm');
  return typesIn(path).match(pattern)?.join('\n');
}

/** The declarations that each entry exports, and those that they lean on but that no entry exports. */
export function declarationsOf(entries: string[]) {
  const exported = entries.map((path) => [
    ...Array.from(typesIn(path).matchAll(/^export (?:declare )?\w+ (\w+)/gm), ([, name]) => ({ name, path })),
    ...linksOf(path, 'export'),
  ]);
  const all = exported.flat();
  const count = all.length;
  for (const each of all) {
    const text = declarationOf(each);
    if (!text) {
      throw new Error(`${each.name} has no declaration`);
    }
    for (const name of text.match(/\b[A-Z]\w+/g) ?? []) {
      const used = linksOf(each.path, 'import').find((link) => link.name === name) ?? { name, path: each.path };
      if (!all.some((known) => known.name === name) && declarationOf(used)) {
        all.push(used);
      }
    }
  }
  const print = (list: typeof all) => list.map(declarationOf).join('\n');
  return { exported: exported.map(print), unnamed: print(all.slice(count)).replace(/^export /gm, '') };
}
