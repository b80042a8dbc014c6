// Regenerates src/screen/render/x11-colors.ts from X.Org's rgb.txt, which Debian has in x11-common.
import { readFileSync, writeFileSync } from 'node:fs';

// X.Org has added these since the copy that Debian ships.
const NEWER = `aqua:00ffff crimson:dc143c fuchsia:ff00ff indigo:4b0082 lime:00ff00 olive:808000 rebeccapurple:663399
silver:c0c0c0 teal:008080 webgray:808080 webgreen:008000 webgrey:808080 webmaroon:800000 webpurple:800080
x11gray:bebebe x11green:00ff00 x11grey:bebebe x11maroon:b03060 x11purple:a020f0`;

const rows = readFileSync('/usr/share/X11/rgb.txt', 'utf8').matchAll(/^ *(\d+)\s+(\d+)\s+(\d+)\s+(\w+)$/gm);
const listed = Array.from(rows, ([, red, green, blue, name]) => {
  const hex = Buffer.from([red, green, blue].map(Number)).toString('hex');
  return `${name.toLowerCase()}:${hex}`;
});
const entries = [...listed.filter((entry) => !entry.startsWith('debian')), ...NEWER.split(/\s+/)].sort();
const table = entries.join(' ').replace(/(.{1,118})(?: |$)/g, '$1\n');

writeFileSync(
  'src/screen/render/x11-colors.ts',
  `// Written by scripts/x11-colors.js. The names and values are those of rgb.txt, from the X.Org Foundation (MIT licence).

/** Each colour as \`name:rrggbb\`, with white space before it. */
export const X11_COLORS: string = \`\n${table}\`;\n`,
);
