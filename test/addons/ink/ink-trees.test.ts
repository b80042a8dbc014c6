// `render` shows what Ink itself paints on plain streams.
import '../../../src/mount.js';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { Box, Newline, render as renderInk, Spacer, Static, Text, Transform } from 'ink';
import { createElement as h, Fragment, type ReactElement, version } from 'react';
import { expect, test } from 'vitest';
import { renderScreen } from '../../../src/index.js';
import { render } from '../../../src/ink.js';
import { rounds } from '../../helpers/rounds.js';

const SIZE = { cols: 30, rows: 200 };
const word = fc.constantFrom('hi', 'two words', '日本', 'a rather long line that has to wrap');
const some = <T>(record: { [Key in keyof T]: fc.Arbitrary<T[Key]> }) => fc.record(record, { requiredKeys: [] });

const textProps = some({ color: fc.constantFrom('red', '#00ff88'), bold: fc.boolean(), inverse: fc.boolean() });
const boxProps = some({
  flexDirection: fc.constantFrom('row', 'column'),
  borderStyle: fc.constantFrom('round', 'single'),
  paddingLeft: fc.nat(2),
  marginTop: fc.nat(1),
  width: fc.integer({ min: 12, max: 28 }),
  display: fc.constantFrom('flex', 'flex', 'none'),
});
const shout = (line: string) => `${line}!`;

const { tree } = fc.letrec<{ tree: ReactElement; text: ReactElement }>((tie) => ({
  text: fc
    .tuple(textProps, fc.array(fc.oneof(word, fc.constant(h(Newline))), { maxLength: 3 }))
    .map(([props, children]) => h(Text, props, ...children)),
  tree: fc.oneof(
    { maxDepth: 2 },
    tie('text'),
    fc.constantFrom(h(Spacer), h(Newline)),
    tie('text').map((child) => h(Transform, { transform: shout }, child)),
    fc.tuple(boxProps, fc.array(tie('tree'), { maxLength: 3 })).map(([props, children]) => h(Box, props, ...children)),
    fc.array(tie('tree'), { maxLength: 2 }).map((children) => h(Fragment, null, ...children)),
  ),
}));
const log = fc
  .array(word, { maxLength: 3 })
  .map((items) => h(Static<string>, { items, children: (item, key) => h(Text, { key }, item) }));
const withLog = fc.oneof(
  log,
  fc.tuple(log, tree).map((children) => h(Box, { flexDirection: 'column' }, ...children)),
);
const root = fc.oneof({ arbitrary: tree, weight: 2 }, withLog);
/** Ink 5, which goes with React 18, reads freed memory once a `Static` is gone, and so paints by chance. */
const pair = version.startsWith('18.') ? fc.oneof(fc.tuple(tree, root), fc.tuple(root, withLog)) : fc.tuple(root, root);

/** The screen after these elements. As it unmounts, Ink paints what its throttle has held back. */
async function screenOfInk(first: ReactElement, ...later: ReactElement[]) {
  let output = '';
  const stdout = Object.assign(new PassThrough(), { isTTY: true, columns: SIZE.cols, rows: SIZE.rows });
  stdout.on('data', (text) => (output += String(text)));
  const app = renderInk(first, { stdout: stdout as never, stdin: new PassThrough() as never, patchConsole: false });
  for (const element of later) {
    app.rerender(element);
  }
  app.unmount();
  await new Promise(setImmediate);
  return renderScreen(output.replaceAll('\n', '\r\n'), SIZE);
}

test('any tree gives the screen of Ink itself, at first and after a rerender', async () => {
  await fc.assert(
    fc.asyncProperty(pair, async ([first, second]) => {
      const [atFirst, afterwards] = [await screenOfInk(first), await screenOfInk(first, second)];
      await using term = await render(first, SIZE);
      expect(term.screen()).toMatchScreen(atFirst, { cursor: false });
      await term.rerender(second);
      expect(term.screen()).toMatchScreen(afterwards, { cursor: false });
    }),
    { numRuns: rounds(1500) },
  );
});
