import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileFilter, type Condition, TRACE_ACTION } from '../../../src/addons/time/tracer/filter.js';

/** Runs a filter as the kernel would. */
function actionOf(filter: Buffer, number: number, args: bigint[]) {
  const data = Buffer.alloc(64);
  data.writeUInt32LE(number, 0);
  data.writeUInt32LE(0xc000_003e, 4);
  args.forEach((arg, index) => data.writeBigUInt64LE(arg, 16 + 8 * index));
  for (let at = 0, value = 0; ; at += 8) {
    const [code, operand] = [filter.readUInt16LE(at), filter.readUInt32LE(at + 4)];
    const holds = { 0x15: value === operand, 0x25: value > operand, 0x35: value >= operand }[code];
    if (code === 0x06) {
      return operand;
    }
    value = code === 0x20 ? data.readUInt32LE(operand) : value;
    value = code === 0x54 ? (value & operand) >>> 0 : value;
    at += holds === undefined ? 0 : 8 * filter.readUInt8(at + (holds ? 2 : 3));
  }
}

function isMet(condition: Condition, args: bigint[]) {
  const low = Number(BigInt.asUintN(32, args[condition.arg]));
  if ('isSet' in condition) {
    return args[condition.arg] !== 0n;
  }
  return 'from' in condition
    ? low >= condition.from && low <= condition.to
    : condition.oneOf.includes((low & (condition.mask ?? -1)) >>> 0);
}

const small = fc.nat(3);
const arg = fc.nat(1);
const condition = fc.oneof(
  fc.record({ arg, isSet: fc.constant(true as const) }),
  fc.record({ arg, from: small, to: small }),
  fc.record({ arg, oneOf: fc.array(small, { minLength: 1, maxLength: 3 }), mask: fc.constantFrom(undefined, 1) }),
);
const trap = fc.record({
  number: fc.nat(1),
  when: fc.array(condition, { maxLength: 2 }),
  handle: fc.constant(() => true),
});
const word = fc.tuple(arg, small).map(([high, low]) => (BigInt(high) << 32n) + BigInt(low));

test('a filter stops exactly the calls that meet all conditions of a trap', () => {
  fc.assert(
    fc.property(fc.array(trap, { maxLength: 3 }), fc.nat(1), fc.tuple(word, word), (traps, number, args) => {
      const isTrapped = traps.some((each) => each.number === number && each.when.every((one) => isMet(one, args)));
      expect(actionOf(compileFilter(traps), number, args) === TRACE_ACTION).toBe(isTrapped);
    }),
  );
});
