// Paints a styled list, and repaints its counter for each key.
let count = 0;
const status = () => `\x1b[H\x1b[1;32mcount ${count}.\x1b[m`;
process.stdin.setRawMode(true).on('data', () => process.stdout.write((count++, status())));
process.stdout.write(
  `${Array.from({ length: 20 }, (_, row) => `\n\x1b[3${row % 8}mitem ${row}\x1b[m  ${'─'.repeat(50)}`).join('')}${status()}`,
);
