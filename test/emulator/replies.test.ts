import { expect, test } from 'vitest';
import { createEngine } from '../../src/emulator/emulator.js';

function ask(query: string, theme: 'dark' | 'light' = 'dark') {
  let replies = '';
  const engine = createEngine({ cols: 10, rows: 4, theme }, (reply) => (replies += reply));
  for (const char of query) {
    engine.feed(char);
  }
  return { replies, engine };
}

test.each([
  ['\x1b[2;3H\x1b[6n', '\x1b[2;3R'],
  ['0123456789\x1b[6n', '\x1b[1;10R'],
  ['\x1b[2;4r\x1b[?6h\x1b[6n', '\x1b[1;1R'],
  ['\x1b[5n', '\x1b[0n'],
  ['\x1b[c', '\x1b[?1;2c'],
  ['\x1b[?2004h\x1b[?2004$p', '\x1b[?2004;1$y'],
  ['\x1b[?2026$p', '\x1b[?2026;2$y'],
  ['\x1b[?1015h\x1b[?1015$p', '\x1b[?1015;1$y'],
  ['\x1b[?2027$p', '\x1b[?2027;3$y'],
  ['\x1b]11;?\x07', '\x1b]11;rgb:1616/1818/1d1d\x07'],
  ['\x1b]10;?\x1b\\', '\x1b]10;rgb:d8d8/dbdb/e0e0\x1b\\'],
  ['\x1b]12;#ff0000\x07\x1b]12;?\x07', '\x1b]12;rgb:ffff/0000/0000\x07'],
  ['\x1b]12;#f80\x07\x1b]12;?\x07', '\x1b]12;rgb:f0f0/8080/0000\x07'],
  ['\x1b]11;green\x07\x1b]11;?\x07', '\x1b]11;rgb:0000/ffff/0000\x07'],
  ['\x1b]10;Dark Slate Gray\x07\x1b]10;?\x07', '\x1b]10;rgb:2f2f/4f4f/4f4f\x07'],
  ['\x1b]4;1;gray50\x07\x1b]4;1;?\x07', '\x1b]4;1;rgb:7f7f/7f7f/7f7f\x07'],
  ['\x1b]11;lack\x07\x1b]11;?\x07', '\x1b]11;rgb:1616/1818/1d1d\x07'],
  ['\x1b[>0;2m\x1b[?4m', '\x1b[>4;0m'],
  ['\x1b]4;208;?\x07', '\x1b]4;208;rgb:ffff/8787/0000\x07'],
  ['\x1b]4;1;rgb:1/2/3\x07\x1b]104\x07\x1b]4;1;?\x07', '\x1b]4;1;rgb:e5e5/5656/5c5c\x07'],
  ['\x1b[18t\x1b[16t\x1b[14t', '\x1b[8;4;10t\x1b[6;18;9t\x1b[4;72;90t'],
  ['\x1b[>5u\x1b[?u', '\x1b[?5u'],
  ['\x1bP+q436f;7878\x1b\\', '\x1bP1+r436f=323536\x1b\\\x1bP0+r7878\x1b\\'],
  ['\x1b[1;4:3;31m\x1bP$qm\x1b\\', '\x1bP1$r0;1;4:3;31m\x1b\\'],
  ['\x1b[5 q\x1bP$q q\x1b\\', '\x1bP1$r5 q\x1b\\'],
  ['\x1b]52;c;aGk=\x07\x1b]52;c;?\x07', '\x1b]52;c;aGk=\x07'],
])('answers %j with %j', (query, reply) => {
  expect(ask(query).replies).toBe(reply);
});

test('names itself, and tells a light theme from a dark one', () => {
  expect(ask('\x1b[>q').replies).toMatch(/^\x1bP>\|ttysnap\(\d+\.\d+\.\d+\)\x1b\\$/);
  expect(ask('\x1b[?996n\x1b]11;?\x07', 'light').replies).toBe('\x1b[?997;2n\x1b]11;rgb:ffff/ffff/ffff\x07');
});

test('claims no graphics, and remembers what it left unanswered', () => {
  const { replies, engine } = ask('\x1b[?1;1S\x1b]17;?\x07');
  engine.feed('\x1b_Gi=1,a=q;AAAA\x1b\\');
  expect(replies).toBe('');
  expect([...engine.replies.unanswered]).toEqual(['\x1b[?1;1S', '\x1b]17;?', '\x1b_Ga=q']);
});

test.each(['\x1bZ', '\x1b[11t', '\x1b[21t'])('%j is noted as unanswered', (query) => {
  const { replies, engine } = ask(query);
  expect([replies, ...engine.replies.unanswered]).toEqual(['', query]);
});
