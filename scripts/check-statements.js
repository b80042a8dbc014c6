// One statement does one thing. These are the two ways to break that for which the linter has no rule.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from '@babel/parser';
import { traverse } from '@babel/types';

const isTuplePair = (target, value) => target.type === 'ArrayPattern' && value?.type === 'ArrayExpression';

function faultOf(node, parent) {
  const isAssignment = node.type === 'AssignmentExpression';
  const setsTuple = isAssignment ? isTuplePair(node.left, node.right) : node.id && isTuplePair(node.id, node.init);
  if (setsTuple) {
    return 'a tuple only to set several variables';
  }
  const standsAlone = parent?.type === 'ExpressionStatement' || parent?.type === 'ForStatement';
  return isAssignment && !standsAlone ? 'an assignment inside an expression' : undefined;
}

const files = ['src', 'serializers', 'matchers'].flatMap((root) =>
  readdirSync(root, { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => join(root, name)),
);

for (const file of files) {
  const tree = parse(readFileSync(file, 'utf8'), { sourceType: 'module', plugins: ['typescript'] });
  traverse(tree, (node, ancestors) => {
    const fault = faultOf(node, ancestors.at(-1)?.node);
    if (!fault) {
      return;
    }
    console.error(`${file}:${node.loc.start.line}: ${fault}`);
    process.exitCode = 1;
  });
}
