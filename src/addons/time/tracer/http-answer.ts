// Tells whether an answer has come whole. Only plain HTTP/1 says so. Any other answer is whole with its first bytes.

const LAST_CHUNK = '\r\n0\r\n\r\n';
const LONGEST_HEAD = 65_536;

export class Answer {
  /** What has come of the head, until that has ended. */
  #head: string | undefined = '';
  /** Infinity if the body ends with its last chunk, or with the connection. */
  #missingBytes: number = 0;
  #tail: string = '';

  /** `text` has one character for each byte. Returns whether the answer is whole. */
  add(text: string): boolean {
    const body = this.#head === undefined ? text : this.#addToHead(this.#head + text);
    if (body === undefined) return false;
    this.#missingBytes -= body.length;
    this.#tail = (this.#tail + body).slice(-LAST_CHUNK.length);
    return this.#missingBytes <= 0 || (this.#missingBytes === Infinity && this.#tail === LAST_CHUNK);
  }

  /** Returns the start of the body, once the head has ended. */
  #addToHead(text: string): string | undefined {
    const isHttp = text.startsWith('HTTP/1.') && text.length < LONGEST_HEAD;
    const end = isHttp ? text.indexOf('\r\n\r\n') : 0;
    this.#head = end < 0 ? text : undefined;
    if (end < 0) return undefined;
    const head = text.slice(0, end);
    const hasBody = isHttp && !/^\S+ (?:1\d\d|204|304)/.test(head);
    this.#missingBytes = hasBody ? Number(/^content-length: *(\d+)/im.exec(head)?.[1] ?? Infinity) : 0;
    this.#tail = '\r\n';
    return text.slice(end + 4);
  }
}
