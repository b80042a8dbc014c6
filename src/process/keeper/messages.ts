// The wire format for the keeper. A message is a list of fields. The message and each field have a length prefix.

export type Field = string | number | Uint8Array | readonly Field[];

const LENGTH_BYTES = 4;

function bytesOf(field: Field): Uint8Array {
  if (typeof field !== 'object') return Buffer.from(String(field));
  return Array.isArray(field) ? Buffer.concat(field.map(encode)) : (field as Uint8Array);
}

export function encode(field: Field): Buffer {
  const body = bytesOf(field);
  const bytes = Buffer.allocUnsafe(LENGTH_BYTES + body.length);
  bytes.writeUInt32BE(body.length);
  bytes.set(body, LENGTH_BYTES);
  return bytes;
}

/** Returns the complete fields at the start of `bytes`, and the remaining bytes. */
function split(bytes: Buffer): { fields: Buffer[]; rest: Buffer } {
  const fields: Buffer[] = [];
  let start = 0;
  while (start + LENGTH_BYTES <= bytes.length) {
    const end = start + LENGTH_BYTES + bytes.readUInt32BE(start);
    if (end > bytes.length) break;
    fields.push(bytes.subarray(start + LENGTH_BYTES, end));
    start = end;
  }
  return { fields, rest: bytes.subarray(start) };
}

/** Returns a function that decodes messages from a stream's chunks, however they are split. */
export function decoding(onMessage: (fields: Buffer[]) => void): (chunk: Buffer) => void {
  let held: Buffer = Buffer.alloc(0);
  return (chunk) => {
    const { fields: messages, rest } = split(held.length > 0 ? Buffer.concat([held, chunk]) : chunk);
    held = rest;
    for (const message of messages) onMessage(split(message).fields);
  };
}
