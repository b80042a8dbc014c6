import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Answer } from '../../../src/addons/time/tracer/http-answer.js';

const body = fc.stringMatching(/^[a-z]{1,20}$/);
const answers = fc.oneof(
  body.map((text) => `HTTP/1.1 200 OK\r\nContent-Length: ${text.length}\r\n\r\n${text}`),
  fc.array(body).map((parts) => {
    const chunks = parts.map((text) => `${text.length.toString(16)}\r\n${text}\r\n`);
    return `HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n${chunks.join('')}0\r\n\r\n`;
  }),
  fc.constant('HTTP/1.1 204 No Content\r\n\r\n'),
);

test('an HTTP answer is whole with its last byte, however it is cut', () => {
  fc.assert(
    fc.property(answers, fc.integer({ min: 8, max: 40 }), (text, size) => {
      const answer = new Answer();
      const pieces = text.match(new RegExp(`[^]{1,${size}}`, 'g'))!;
      expect(pieces.map((piece) => answer.add(piece)).indexOf(true)).toBe(pieces.length - 1);
    }),
  );
});

test('any other answer is whole at once', () => {
  expect(new Answer().add('+PONG')).toBe(true);
});
