// What passes between the keeper and us. A message is a list of fields. Each field, and the whole, has its length in front.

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

/** The whole fields at the start of some bytes, and what follows them. */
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

/** Gives a function that takes a stream's chunks, wherever they are cut. */
export function decoding(onMessage: (fields: Buffer[]) => void): (chunk: Buffer) => void {
  let held: Buffer = Buffer.alloc(0);
  return (chunk) => {
    const { fields: messages, rest } = split(held.length > 0 ? Buffer.concat([held, chunk]) : chunk);
    held = rest;
    for (const message of messages) onMessage(split(message).fields);
  };
}
